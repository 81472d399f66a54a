//! Sample proposals that show what a reviewer gets to see.

use toolcrib_format::{Proposal, Spec};
use toolcrib_library::Result;

use crate::Workbench;

const LIVE: [&str; 3] = [
    include_str!("../demo/2-new-host-v1.yaml"),
    include_str!("../demo/3-changed-v1.yaml"),
    include_str!("../demo/6-deletes-more-v1.yaml"),
];
const QUEUE: [&str; 6] = [
    include_str!("../demo/1-clean.yaml"),
    include_str!("../demo/2-new-host-v2.yaml"),
    include_str!("../demo/3-changed-v2.yaml"),
    include_str!("../demo/4-finding.yaml"),
    include_str!("../demo/5-failed.yaml"),
    include_str!("../demo/6-deletes-more-v2.yaml"),
];

impl Workbench {
    /// Approves three first versions, then files: a clean tool, a version that wants a new host,
    /// one whose answers changed, a tool with a finding, one that fails, and a version that deletes more.
    pub async fn file_demo_queue(&self) -> Result<Vec<Proposal>> {
        let authority = self.authority()?;
        for text in LIVE {
            let proposal = self.generator().propose(Spec::parse(text.as_bytes(), "demo")?).await?;
            if proposal.state.is_open() {
                self.reviews().approve(authority, proposal.id, Some(&proposal.digest)).await?;
            }
        }
        let mut queue = Vec::new();
        for text in QUEUE {
            queue.push(self.generator().propose(Spec::parse(text.as_bytes(), "demo")?).await?);
        }
        Ok(queue)
    }
}
