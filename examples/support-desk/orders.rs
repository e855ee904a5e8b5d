//! Sample orders, in memory.

use std::sync::{Mutex, PoisonError};

use crate::session::{Customer, SAMPLE_CUSTOMER};

#[derive(Clone)]
pub struct Order {
    pub id: &'static str,
    pub item: &'static str,
    pub status: Status,
    pub cents: u32,
    customer: Customer,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Paid,
    Shipped,
    Archived,
    Refunded,
}

pub enum RefundError {
    NotFound,
    Refunded,
    TooOld,
}

impl Order {
    pub fn check_refundable(&self) -> Result<(), RefundError> {
        match self.status {
            Status::Paid | Status::Shipped => Ok(()),
            Status::Archived => Err(RefundError::TooOld),
            Status::Refunded => Err(RefundError::Refunded),
        }
    }
}

pub struct Orders(Mutex<Vec<Order>>);

impl Orders {
    pub fn sample() -> Self {
        let order = |id, item, status, cents, customer| Order { id, item, status, cents, customer };
        Orders(Mutex::new(vec![
            order("B-77", "Desk lamp", Status::Shipped, 4250, SAMPLE_CUSTOMER),
            order("B-78", "Notebook, set of three", Status::Paid, 1800, SAMPLE_CUSTOMER),
            order("A-12", "Monitor arm", Status::Archived, 8900, SAMPLE_CUSTOMER),
            order("C-40", "Office chair", Status::Shipped, 31900, Customer(2)),
        ]))
    }

    pub fn of(&self, customer: Customer) -> Vec<Order> {
        let orders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        orders.iter().filter(|order| order.customer == customer).cloned().collect()
    }

    /// Checks and changes under one lock, so two requests refund once. Another's order looks like none at all.
    pub fn refund(&self, customer: Customer, id: &str) -> Result<u32, RefundError> {
        let mut orders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let order = orders
            .iter_mut()
            .find(|order| order.id == id && order.customer == customer)
            .ok_or(RefundError::NotFound)?;
        order.check_refundable()?;
        order.status = Status::Refunded;
        Ok(order.cents)
    }
}

pub fn dollars(cents: u32) -> f64 {
    f64::from(cents) / 100.0
}
