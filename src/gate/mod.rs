//! Filters an agent's event stream, so that only catalogued components reach a browser.

mod event;
mod fill;
mod frames;

use std::io::{self, BufRead, Write};

pub use fill::Target;
use frames::{Frame, Frames, MAX_FRAME};

/// Copies `input` to `output` event by event, and tells `withhold` the line and reason of each bad one.
pub fn filter(
    input: impl BufRead,
    mut output: impl Write,
    target: &mut Target,
    mut withhold: impl FnMut(usize, String),
) -> io::Result<()> {
    let mut frames = Frames::new(input);
    while let Some(frame) = frames.next()? {
        let passed = match frame {
            Frame::Comment(comment) => Ok(format!(":{comment}\n")),
            Frame::Fields(fields) => Ok(fields.to_string()),
            Frame::TooLarge { line } => Err((line, format!("the frame is over the limit of {} MiB", MAX_FRAME >> 20))),
            Frame::Stray { line } => Err((line, "the line does not start with \"data:\"".to_owned())),
            Frame::LateName { line } => {
                Err((line, "this \"event:\" has no data after it; send it before \"data:\"".to_owned()))
            }
            Frame::Event { line, fields, data } => match event::judge(&data, fields.event.as_deref(), target) {
                Ok(data) => Ok(data.split('\n').fold(fields.to_string(), |text, line| text + "data: " + line + "\n")),
                Err(reason) => Err((line, reason)),
            },
        };
        match passed {
            Ok(text) => output.write_all((text + "\n").as_bytes()).and_then(|()| output.flush())?,
            Err((line, reason)) => withhold(line, reason),
        }
    }
    Ok(())
}
