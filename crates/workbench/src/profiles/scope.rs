//! On whose behalf calls are made, and what those calls share.

use std::sync::Arc;

use toolcrib_format::{KnowledgeStore, SkillName};

use crate::Workbench;
use crate::agent::{Sessions, Talk};

#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// Each one's rules hold. Empty means `default`.
    pub profiles: Vec<SkillName>,
    pub talk: Option<Arc<Talk>>,
    /// The caller is an outside agent, which gets only the built-in tools that its profile serves.
    pub outside: bool,
    /// The call is a hook's, which no hook runs for.
    pub in_hook: bool,
    pub memory: Arc<Memory>,
    /// The server that the calling tool names for its collection, in place of the library's.
    pub store: Option<KnowledgeStore>,
}

/// What lasts as long as one agent's connection, or one turn of a conversation.
#[derive(Default)]
pub(crate) struct Memory {
    /// The state that tools share where there is no conversation to keep it.
    pub shared_state: crate::calls::StateValues,
    pub sessions: Sessions,
}

impl Workbench {
    pub(crate) fn scoped(&self, change: impl FnOnce(&mut Scope)) -> Self {
        let mut scoped = self.clone();
        change(Arc::make_mut(&mut scoped.scope));
        scoped
    }
}
