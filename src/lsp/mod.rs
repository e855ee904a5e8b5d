//! The language server. It has no rules of its own: it shows what the workspace finds and knows.

mod completion;
mod definition;
mod document;
mod findings;
mod half_typed;
mod open_project;
mod protocol;
mod server;
mod vocabulary;

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender, TryRecvError};

use lsp_server::{ErrorCode, Message, Response};
pub use open_project::ReadSettings;
use server::Server;

/// Serves one editor over standard input and output. Returns whether the editor asked to shut down before it left.
pub fn serve(read_settings: ReadSettings) -> io::Result<bool> {
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || read_messages(&sender));
    let mut server = Server::new(read_settings);
    let mut out = io::stdout().lock();
    loop {
        let message = match messages.try_recv() {
            Ok(message) => Some(message),
            // Findings are made only when no keystroke waits, so fast typing never builds up a queue.
            Err(TryRecvError::Empty | TryRecvError::Disconnected) => {
                let _ = catch_unwind(AssertUnwindSafe(|| server.publish_findings()));
                send(&mut server, &mut out)?;
                messages.recv().ok()
            }
        };
        match message {
            Some(Message::Notification(notification)) if notification.method != "exit" => {
                let _ = catch_unwind(AssertUnwindSafe(|| server.notify(notification)));
            }
            Some(Message::Request(request)) => {
                let id = request.id.clone();
                let response = catch_unwind(AssertUnwindSafe(|| server.answer(request))).unwrap_or_else(|_| {
                    Response::new_err(id, ErrorCode::InternalError as i32, "agentui failed on this request".into())
                });
                server.outgoing.push(response.into());
            }
            Some(Message::Response(_)) => {}
            Some(Message::Notification(_)) | None => return Ok(server.is_shut_down),
        }
        send(&mut server, &mut out)?;
    }
}

fn send(server: &mut Server, out: &mut impl Write) -> io::Result<()> {
    server.outgoing.drain(..).try_for_each(|message| message.write(out))
}

/// Passes on each message until the input ends. The crate's own reader would stop at the first malformed one.
fn read_messages(sender: &Sender<Message>) {
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => _ = sender.send(message),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let _ = writeln!(io::stderr(), "skipped a message: {}", crate::text::escaped(&error.to_string(), 200));
            }
            Ok(None) | Err(_) => return,
        }
    }
}
