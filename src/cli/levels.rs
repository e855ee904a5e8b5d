//! `--deny` and `--allow`

use anyhow::{Result, anyhow};

use crate::finding::Levels;

#[derive(clap::Args)]
pub struct LevelArgs {
    /// Make a warning deny: its code, or "broken" for all that break on screen
    #[arg(long, value_name = "NAME", env = "AGENTUI_DENY", value_delimiter = ',')]
    deny: Vec<String>,
    /// Silence a warning, also under strict: its code, or "broken"
    #[arg(long, value_name = "NAME", env = "AGENTUI_ALLOW", value_delimiter = ',')]
    allow: Vec<String>,
}

impl LevelArgs {
    pub fn levels(&self) -> Result<Levels> {
        let names = |list: &[String]| {
            list.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect::<Vec<_>>()
        };
        Levels::new(&names(&self.deny), &names(&self.allow)).map_err(|fault| anyhow!("in --deny or --allow, {fault}"))
    }
}
