//! A script in place of a model. It can read the customer's orders, and change none.

use serde_json::{Value, json};

use crate::orders::{Order, RefundError, dollars};

pub fn answer(question: &str, orders: &[Order]) -> Vec<Value> {
    let question = question.to_lowercase();
    let words: Vec<_> = question.split(|letter: char| !letter.is_alphanumeric() && letter != '-').collect();
    let ours = words.iter().find(|word| is_order_number(word));
    let number = ours.or(words.iter().find(|word| may_be_meant_as_number(word))).map(|word| word.to_uppercase());
    let wants_refund = ["refund", "return", "money back"].iter().any(|word| question.contains(word));

    let mut events = vec![json!({"type": "run-started"})];
    events.push(match &number {
        Some(number) => json!({"type": "tool-call", "name": "findOrder", "args": {"number": number}}),
        None => json!({"type": "tool-call", "name": "listOrders", "args": {}}),
    });
    let (text, cards) = match number.map(|number| orders.iter().find(|order| order.id == number)) {
        None => {
            ("These are your orders. Name one to see it, or to ask for a refund.", orders.iter().map(shown).collect())
        }
        Some(None) => ("I cannot find that among your orders.", vec![]),
        Some(Some(order)) if !wants_refund => ("Here is your order.", vec![shown(order)]),
        Some(Some(order)) => match order.check_refundable() {
            Ok(()) => {
                ("This order can be refunded. Nothing happens until you approve.", vec![card("refund-approval", order)])
            }
            Err(RefundError::Refunded) => ("This order has been refunded already.", vec![shown(order)]),
            Err(_) => ("I am sorry, but the time for a refund has passed.", vec![shown(order)]),
        },
    };
    events.extend(text.split_inclusive(' ').map(|word| json!({"type": "text-delta", "delta": word})));
    events.extend(cards);
    events.push(json!({"type": "run-finished"}));
    events
}

/// An order's number is one letter, a hyphen and digits.
fn is_order_number(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z', b'-', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

/// Whether a word has digits, and is neither a small count, a year nor a date.
fn may_be_meant_as_number(word: &str) -> bool {
    let starts_with_year = word.split('-').next().is_some_and(|start| matches!(start.parse(), Ok(1990..=2099)));
    word.len() >= 3 && word.contains(|letter: char| letter.is_ascii_digit()) && !starts_with_year
}

fn shown(order: &Order) -> Value {
    card("order-card", order)
}

fn card(component: &str, order: &Order) -> Value {
    let props = json!({"id": order.id, "item": order.item, "status": order.status, "total": dollars(order.cents)});
    json!({"type": "ui", "component": component, "props": props})
}
