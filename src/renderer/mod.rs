//! The files of the browser's renderer, embedded so that an app needs no Node to serve them.

macro_rules! embed {
    ($path:expr; $($file:literal)*) => {
        match $path {
            $($file => Some(include_str!($file)),)*
            _ => None,
        }
    };
}

/// The media type and the text of one of the renderer's files. Serve them all below one path, such as `/renderer/`.
///
/// ```
/// let (media_type, text) = agentui_webhook::renderer_file("index.js").unwrap();
/// assert!(media_type.starts_with("text/javascript") && text.contains("View"));
/// assert_eq!(agentui_webhook::renderer_file("../Cargo.toml"), None);
/// ```
pub fn renderer_file(path: &str) -> Option<(&'static str, &'static str)> {
    let text = embed!(path;
        "index.js" "bindings.js" "check.js" "dom.js" "figures.js" "fills.js" "focus.js" "identity.js" "markdown.js" "placeholders.js"
        "registry.js" "select.js" "state.js" "values.js" "view.js" "renderer.css" "theme.css"
        "components/caption.js" "components/chart.js" "components/chart-canvas.js" "components/chart-names.js"
        "components/content.js" "components/controls.js"
        "components/embeds.js" "components/forms.js" "components/layout.js" "components/page.js"
        "components/status.js" "components/table.js" "vendor/chart.js" "vendor/markdown-it.js" "vendor/NOTICES.txt"
        "base.css" "components/content.css" "components/controls.css" "components/data.css"
        "components/layout.css" "components/page.css" "components/status.css"
    )?;
    Some((media_type(path), text))
}

pub fn media_type(path: &str) -> &'static str {
    match path.rsplit_once('.') {
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "html")) => "text/html; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    }
}

#[cfg(feature = "preview")]
pub(crate) use embed;
