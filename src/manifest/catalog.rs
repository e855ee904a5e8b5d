//! Catalog files, whose faults are shown as those of a manifest are.

use super::Diagnostic;
use crate::catalog::Catalog;
use crate::text::without_mark;
use crate::value::place::Places;

impl Catalog {
    /// This catalog with the text of a catalog file applied on top.
    ///
    /// ```
    /// use agentui_webhook::{Catalog, validate};
    ///
    /// let catalog = Catalog::builtin().with("components: {order-card: {props: {id: {type: string}}}}")?;
    /// assert!(validate(&serde_json::json!({"view": {"component": "order-card"}}), &catalog).is_valid());
    ///
    /// let fault = catalog.with("componets: {}").unwrap_err();
    /// assert_eq!(fault.finding().message(), r#"a catalog has no setting "componets"; did you mean "components"?"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with(mut self, text: &str) -> Result<Catalog, Box<Diagnostic>> {
        let text = without_mark(text);
        let result = self.apply(text).map_err(|fault| Diagnostic::of_read_error("".into(), &Places::new(text), fault));
        Ok(result.map(|()| self)?)
    }
}
