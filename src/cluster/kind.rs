//! The kinds of object that are watched, and their addresses in the API.

use kube::Client;
use kube::core::Request;

use crate::resource::{CLASS_KIND, GROUP, PAGE_KIND, PAGE_PLURAL, SERVER_KIND, VERSION};

/// The resource says what an object is to us. Reports come in two kinds, of which one is used at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Pages,
    Classes,
    Servers,
    Reports,
}

impl Resource {
    /// Returns the name for log lines.
    pub fn title(self) -> &'static str {
        match self {
            Resource::Pages => "AgentUIs",
            Resource::Classes => "AgentClasses",
            Resource::Servers => "MCPServers",
            Resource::Reports => "policy reports",
        }
    }

    /// Returns the name of the metric that tells whether these objects are known.
    pub fn gauge(self) -> &'static str {
        match self {
            Resource::Pages => "pages_known",
            Resource::Classes => "agent_classes_known",
            Resource::Servers => "mcp_servers_known",
            Resource::Reports => "reports_known",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Kind {
    pub resource: Resource,
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    /// Only the objects that match this label selector are watched.
    pub selector: Option<&'static str>,
}

pub const PAGES: Kind = Kind {
    resource: Resource::Pages,
    group: GROUP,
    version: VERSION,
    name: PAGE_KIND,
    plural: PAGE_PLURAL,
    selector: None,
};
pub const CLASSES: Kind = Kind { resource: Resource::Classes, name: CLASS_KIND, plural: "agentclasses", ..PAGES };
pub const SERVERS: Kind = Kind { resource: Resource::Servers, name: SERVER_KIND, plural: "mcpservers", ..PAGES };

impl Kind {
    pub fn api_version(self) -> String {
        format!("{}/{}", self.group, self.version)
    }

    /// Returns the builder of requests for one namespace, or for all.
    pub fn requests(self, namespace: Option<&str>) -> Request {
        let scope = namespace.map(|namespace| format!("namespaces/{namespace}/")).unwrap_or_default();
        Request::new(format!("/apis/{}/{scope}{}", self.api_version(), self.plural))
    }

    pub async fn is_installed(self, client: &Client) -> kube::Result<bool> {
        match client.list_api_group_resources(&self.api_version()).await {
            Ok(list) => Ok(list.resources.iter().any(|resource| resource.name == self.plural)),
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(false),
            Err(error) => Err(error),
        }
    }
}
