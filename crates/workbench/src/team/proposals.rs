//! Open proposals and what reviewers say of them, to and from the team.

use toolcrib_format::{Digest, Feedback, FeedbackKind, Origin, ProposalState, SkillName, Source};
use toolcrib_library::{Actor, Error, ErrorCode, ItemOutcome, Result, Signed, read_folder};
use toolcrib_review::{Decision, Submission, open_row, row};
use toolcrib_store::ProposalRow;

use super::SyncAttempt;
use super::branches::ForReview;
use super::repository::{Offer, Remark, names, short, statements, write_files, write_statement};

fn statement_id(signed: &Signed) -> String {
    Digest::of(signed.signature.to_lowercase().as_bytes()).as_str()[..24].to_owned()
}

fn reopens(feedback: &Feedback) -> bool {
    matches!(feedback.kind, FeedbackKind::Reopened | FeedbackKind::Undone)
}

impl SyncAttempt<'_> {
    fn open(&self, name: &SkillName) -> Result<Option<ProposalRow>> {
        self.reviews.library().read(|db| open_row(db, name))
    }

    fn rows(&self, states: &[ProposalState]) -> Result<Vec<ProposalRow>> {
        self.reviews
            .library()
            .read(|db| db.proposal_summaries(states)?.iter().map(|summary| row(db, summary.id)).collect())
    }

    fn unseen<T: serde::de::DeserializeOwned>(&self, part: &str) -> Result<Vec<(T, Signed)>> {
        let (folder, own, mut unseen) = (self.root.join(part), self.key.public(), Vec::new());
        for (statement, signed) in names(&folder).iter().flat_map(|name| statements(&folder.join(name.as_str()))) {
            if signed.key != own
                && !self.reviews.library().read(|db| Ok(db.has_seen_statement(&statement_id(&signed))?))?
            {
                unseen.push((statement, signed));
            }
        }
        Ok(unseen)
    }

    pub(super) async fn exchange_proposals(&mut self) -> Result<()> {
        for (offer, signed) in self.unseen::<Offer>("proposals")? {
            let (name, received) = (offer.skill.clone(), Box::pin(self.receive_offer(offer, &signed)).await);
            self.report(name, received);
        }
        let mut remarks = self.unseen::<Remark>("feedback")?;
        remarks.sort_by_key(|(remark, _)| remark.feedback.at);
        for (remark, signed) in remarks {
            let name = remark.skill.clone();
            let received = match reopens(&remark.feedback) {
                true => Box::pin(self.receive_reopening(remark, &signed)).await,
                false => self.receive_remark(remark, &signed),
            };
            self.report(name, received);
        }
        // Before the offers, since those that were decided are then taken away.
        self.send_remarks()?;
        self.send_offers()
    }

    async fn receive_offer(&self, offer: Offer, signed: &Signed) -> Result<Option<String>> {
        let (reviews, name) = (self.reviews, offer.skill);
        let versions = reviews.library().read(|db| Ok(db.versions(&name)?))?;
        let is_known = |digest: &Digest| versions.iter().any(|known| known.digest == *digest);
        if name.owner().is_some() || is_known(&offer.digest) {
            return Ok(None);
        }
        let bundle = read_folder(&self.root.join("proposals").join(name.as_str()).join(short(&signed.key)))?;
        if bundle.digest() != offer.digest {
            return Err(Error::new(ErrorCode::Refused, "a proposal's files are not those that its author signed"));
        }
        if let Some(open) = self.open(&name)?.filter(|open| open.newest.origin.author_key.as_ref() != Some(&signed.key))
        {
            return Ok(Some(format!("a teammate's proposal waits until proposal {} is decided", open.id)));
        }
        let member =
            self.member(&signed.key).map_or_else(|| format!("the unknown key {}", short(&signed.key)), str::to_owned);
        let origin = Origin {
            door: Source::Team,
            agent: format!("{}, with {member}", offer.origin.agent),
            author_key: Some(signed.key.clone()),
            ..offer.origin
        };
        let id = reviews.library().write(|tx| {
            tx.mark_statement_seen(&statement_id(signed))?;
            reviews.file_in(tx, Submission { name, bundle, origin, base: offer.base.filter(is_known) })
        })?;
        Ok(reviews.settled(id).await?.state.is_open().then(|| format!("proposed by {member}: see proposal {id}")))
    }

    /// Only a trusted key decides on a proposal, or its author's.
    fn receive_remark(&self, remark: Remark, signed: &Signed) -> Result<Option<String>> {
        let open = self.open(&remark.skill)?.filter(|open| open.newest.digest == remark.digest);
        let Some(open) = open else { return Ok(None) };
        let is_author = open.newest.origin.author_key.as_ref() == Some(&signed.key);
        let Some(member) = self.member(&signed.key).or(is_author.then_some("its author")) else {
            let key = short(&signed.key);
            return Ok(Some(format!("feedback on proposal {} is not taken: the key {key} is not trusted", open.id)));
        };
        let (decision, said) = match remark.feedback.kind {
            FeedbackKind::Rejected => (Decision::Reject, "rejected"),
            FeedbackKind::Withdrawn => (Decision::Withdraw, "withdrew"),
            FeedbackKind::ChangesRequested => (Decision::RequestChanges, "asked for changes to"),
            _ => return Ok(None),
        };
        let feedback = Feedback { author: format!("team:{member}"), revision: open.newest.number, ..remark.feedback };
        let reviews = self.reviews.acting_as(Actor::Teammate(member.to_owned()));
        reviews.library().write(|tx| {
            tx.mark_statement_seen(&statement_id(signed))?;
            reviews.adopt_decision(self.authority, tx, &row(tx, open.id)?, decision, feedback)
        })?;
        Ok(Some(format!("{member} {said} proposal {}", open.id)))
    }

    /// Takes back an earlier decision, on a trusted key's word.
    async fn receive_reopening(&self, remark: Remark, signed: &Signed) -> Result<Option<String>> {
        let Some(member) = self.member(&signed.key) else { return Ok(None) };
        let reviews = self.reviews.acting_as(Actor::Teammate(member.to_owned()));
        let reopened = reviews.library().write(|tx| {
            let open = tx.open_proposal(&remark.skill)?;
            let Some(id) = open.or(tx.rejected_with(&remark.skill, &remark.digest)?.into_iter().max()) else {
                return Ok(None);
            };
            let proposal = row(tx, id)?;
            if proposal.newest.digest != remark.digest {
                return Ok(None);
            }
            tx.mark_statement_seen(&statement_id(signed))?;
            let is_decided = matches!(proposal.state, ProposalState::Rejected | ProposalState::ChangesRequested);
            let is_later = tx.feedback(id)?.last().is_none_or(|last| last.at < remark.feedback.at);
            let feedback =
                Feedback { author: format!("team:{member}"), revision: proposal.newest.number, ..remark.feedback };
            (is_decided && is_later)
                .then(|| reviews.adopt_decision(self.authority, tx, &proposal, Decision::Reopen, feedback).map(|()| id))
                .transpose()
        })?;
        let Some(id) = reopened else { return Ok(None) };
        self.reviews.settled(id).await.map(|_| Some(format!("{member} reopened proposal {id}")))
    }

    fn send_offers(&mut self) -> Result<()> {
        let (key, root) = (self.key.public(), self.root.join("proposals"));
        let is_ours = |origin: &Origin| {
            origin.door.is_shared()
                && origin.door != Source::Pack
                && (origin.author_key.is_none() || !matches!(origin.door, Source::Team | Source::Merge))
        };
        let mut open = self.rows(&[ProposalState::Pending])?;
        open.retain(|proposal| proposal.skill.owner().is_none() && is_ours(&proposal.newest.origin));
        if let Some(for_review) = &mut self.for_review {
            for ProposalRow { skill, newest, .. } in open.drain(..) {
                for_review.insert(skill, ForReview { digest: newest.digest, origin: newest.origin });
            }
        }
        let place = |name: &SkillName| root.join(name.as_str()).join(short(&key));
        for name in names(&root).iter().filter(|name| open.iter().all(|proposal| proposal.skill != **name)) {
            write_files(&place(name), None).and_then(|()| write_files(&place(name).with_extension("json"), None))?;
        }
        for ProposalRow { skill, newest, .. } in open {
            let sent = statements::<Offer>(&root.join(skill.as_str()));
            if sent.iter().any(|(offer, signed)| signed.key == key && offer.digest == newest.digest) {
                continue;
            }
            write_files(&place(&skill), Some(&self.reviews.library().read(|db| Ok(db.bundle(&newest.digest)?))?))?;
            let offer = Offer { skill: skill.clone(), digest: newest.digest, base: newest.base, origin: newest.origin };
            write_statement(&place(&skill).with_extension("json"), &self.key.sign(&offer))?;
            self.sent.push(ItemOutcome::of(skill.to_string(), Ok("proposal sent for review".to_owned())));
        }
        Ok(())
    }

    fn send_remarks(&mut self) -> Result<()> {
        for proposal in
            self.rows(&[ProposalState::Rejected, ProposalState::ChangesRequested, ProposalState::Pending])?
        {
            let mut said = self.reviews.library().read(|db| Ok(db.feedback(proposal.id)?))?;
            said.retain(|feedback| feedback.revision == proposal.newest.number);
            let last = said.pop();
            let decides = |last: &Feedback| {
                matches!(last.kind, FeedbackKind::Rejected | FeedbackKind::ChangesRequested | FeedbackKind::Withdrawn)
            };
            let is_ours = |last: &Feedback| {
                !matches!(Actor::parse(&last.author), Actor::Teammate(_))
                    && match proposal.state {
                        ProposalState::Pending => reopens(last) && said.last().is_some_and(decides),
                        _ => decides(last),
                    }
            };
            let offers = statements::<Offer>(&self.root.join("proposals").join(proposal.skill.as_str()));
            let remarks = statements::<Remark>(&self.root.join("feedback").join(proposal.skill.as_str()));
            let has_travelled = proposal.newest.origin.door == Source::Team
                || offers.iter().any(|(offer, _)| offer.digest == proposal.newest.digest)
                || remarks.iter().any(|(remark, _)| remark.digest == proposal.newest.digest);
            let Some(feedback) = last.filter(|last| has_travelled && is_ours(last)) else {
                continue;
            };
            let signed =
                self.key.sign(&Remark { skill: proposal.skill.clone(), digest: proposal.newest.digest, feedback });
            let path = self
                .root
                .join("feedback")
                .join(proposal.skill.as_str())
                .join(format!("{}.json", short(&signed.signature)));
            if !path.exists() {
                write_statement(&path, &signed)?;
                self.sent.push(ItemOutcome::of(proposal.skill.to_string(), Ok("feedback sent".to_owned())));
            }
        }
        Ok(())
    }
}
