"""What programs that keep a database loaded share, whatever protocol they speak."""
