"""The language server, and the watcher for editors that have no client for one."""
