//! A script in place of a model. It can read the customer's orders, and change none.

use serde_json::{Value, json};

use crate::orders::{Order, RefundError, dollars};

pub fn answer(question: &str, orders: &[Order]) -> Vec<Value> {
    let question = question.to_lowercase();
    let words: Vec<_> = question
        .split(|letter: char| !letter.is_alphanumeric() && letter != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let number = order_number(&words).map(str::to_uppercase);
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

/// Returns the word that is most likely meant as an order's number.
fn order_number<'q>(words: &[&'q str]) -> Option<&'q str> {
    let ours = words.iter().find(|word| is_order_number(word));
    let after_order = words.windows(2).find(|pair| pair[0] == "order" && has_digit(pair[1])).map(|pair| &pair[1]);
    let other = words.iter().find(|word| may_be_meant_as_number(word));
    ours.or(after_order).or(other).copied()
}

fn has_digit(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
}

/// An order's number is one letter, a hyphen and digits.
fn is_order_number(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z', b'-', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

/// Whether a word has digits, and is neither a small count, a year nor a date.
fn may_be_meant_as_number(word: &str) -> bool {
    let starts_with_year = word.split('-').next().is_some_and(|start| matches!(start.parse(), Ok(1990..=2099)));
    word.len() >= 3 && has_digit(word) && !starts_with_year
}

fn shown(order: &Order) -> Value {
    card("order-card", order)
}

fn card(component: &str, order: &Order) -> Value {
    let props = json!({"id": order.id, "item": order.item, "status": order.status, "total": dollars(order.cents)});
    json!({"type": "ui", "component": component, "props": props})
}
