//! Renders a diagnostic for a terminal. Nothing in the core calls this: its callers do.

use std::fmt::Display;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::database::Diagnostic;

/// The fault, then its place, and the line with the place underlined.
pub fn render(diagnostic: &Diagnostic<impl Display>) -> String {
    let message = diagnostic.fault.to_string();
    let Some(place) = &diagnostic.place else { return message };
    let note = place.theorem.as_ref().map(|theorem| format!("in the proof of {theorem}"));
    let snippet = Snippet::source(place.quote.as_str())
        .line_start(place.line)
        .annotation(AnnotationKind::Primary.span(place.highlight.clone()).label(note));
    let title = Level::ERROR.no_name().primary_title(message);
    let path = place.path.to_string_lossy();
    // A snippet works out the column itself, which is wrong if its line has been cut.
    let group = if place.column - 1 == place.quote[..place.highlight.start].chars().count() {
        title.element(snippet.path(path))
    } else {
        let origin = Origin::path(path).line(place.line).char_column(place.column);
        title.element(snippet).element(origin)
    };
    Renderer::plain().render(&[group])
}
