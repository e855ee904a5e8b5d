//! A tool's rules on arguments, as its MCPServer writes them. Only files keep these.

use crate::value::Json;

#[derive(Debug, PartialEq)]
pub struct Permissions {
    /// Each variant comes with the `when` that selects it.
    pub variants: Vec<(String, Permission)>,
    pub otherwise: Permission,
    /// The CEL of each entry of `args.constraints`.
    pub constraints: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Permission {
    pub impact: String,
    /// The check asks for this permission on a resource of this type. Both are empty where there is no check.
    pub name: String,
    pub resource_type: String,
    pub resource_id: Option<ResourceId>,
    /// The check holds even under a class that does not enforce checks.
    pub is_always_enforced: bool,
}

#[derive(Debug, PartialEq)]
pub enum ResourceId {
    Template(String),
    Expression(String),
}

impl Permissions {
    pub fn read(tool: Json) -> Permissions {
        let variant = |variant: Json| (text(variant.get("when")), Permission::read(variant.get("check")));
        Permissions {
            variants: tool.get("permissionVariants").items().map(variant).collect(),
            otherwise: Permission::read(tool.get("permission")),
            constraints: tool.get("args").get("constraints").items().map(|entry| text(entry.get("cel"))).collect(),
        }
    }

    /// Whether there is any rule at all that arguments could break.
    pub fn can_deny(&self) -> bool {
        !self.variants.is_empty() || !self.constraints.is_empty() || self.otherwise.resource_id.is_some()
    }
}

impl Permission {
    fn read(permission: Json) -> Permission {
        let check = permission.get("check");
        let field = |key| Some(text(check.get(key))).filter(|text| !text.is_empty());
        let expression = field("resourceIDExpr").map(ResourceId::Expression);
        Permission {
            impact: text(permission.get("stateImpact")),
            name: text(check.get("permission")),
            resource_type: text(check.get("resourceType")),
            resource_id: expression.or(field("resourceIDTemplate").map(ResourceId::Template)),
            is_always_enforced: check.get("enforceMode").as_str() == Some("always"),
        }
    }
}

fn text(value: Json) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
