//! Live versions and withdrawals, to and from the team. For each skill, what both last agreed on tells who has moved.

use std::collections::BTreeSet;

use toolcrib_format::{Bundle, Digest, Origin, Proposal, ProposalState, Skill, SkillName, Source};
use toolcrib_library::{Actor, Error, ErrorCode, ItemOutcome, Result, read_folder};
use toolcrib_review::{Reviews, Submission, open_row, row};
use toolcrib_store::TeamState;

use super::SyncAttempt;
use super::branches::ForReview;
use super::repository::{Approval, approvals, names, write_approval, write_files};
use crate::import::{failure, sort_by_need};

/// A digest, and whether it is enabled.
type Standing = Option<(Digest, bool)>;

fn waits(proposal: &Proposal, why: &str) -> Result<Option<String>> {
    match (proposal.state, failure(&proposal.evidence)) {
        (ProposalState::Failed, why) => Err(Error::new(
            ErrorCode::Refused,
            format!("proposal {} failed here. {}", proposal.id, why.unwrap_or_default()),
        )),
        (state, _) => Ok(state.is_open().then(|| format!("{why}: see proposal {}", proposal.id))),
    }
}

impl SyncAttempt<'_> {
    fn standing(&self, name: &SkillName) -> Result<Standing> {
        Ok(self.reviews.library().read(|db| Ok(db.live(name)?))?.map(|live| (live.digest, live.enabled)))
    }

    fn set_state(&self, name: &SkillName, state: &TeamState) -> Result<()> {
        self.reviews.library().write(|tx| Ok(tx.set_team_state(name, state)?))
    }

    pub(super) fn folder(&self, name: &SkillName) -> Result<Option<Bundle>> {
        let folder = self.root.join("skills").join(name.as_str());
        folder.is_dir().then(|| read_folder(&folder)).transpose()
    }

    fn words(&self, name: &SkillName) -> Vec<(Approval, String)> {
        approvals(&self.root, name)
    }

    /// Whether it returns to a version whose approval here still stands, which needs no second person again.
    fn goes_back(&self, word: &Approval) -> bool {
        let found = self.reviews.library().read(|db| {
            let is_live = db.live(&word.skill)?.is_some_and(|live| live.enabled && live.digest == word.digest);
            let version = db.versions(&word.skill)?.into_iter().find(|known| !is_live && known.digest == word.digest);
            Ok(version.map(|version| db.proposal_state(version.proposal)).transpose()?.flatten())
        });
        matches!(found, Ok(Some(ProposalState::Approved)))
    }

    /// The newest word that this library takes, and whose it is.
    fn trusted_word(&self, name: &SkillName) -> Option<(Approval, String)> {
        let is_own_work = |word: &Approval, key: &String| {
            self.needs_second_person && word.enabled && word.author_key.as_ref() == Some(key) && !self.goes_back(word)
        };
        let taken =
            self.words(name).into_iter().filter(|(word, key)| !is_own_work(word, key)).filter_map(|(word, key)| {
                Some((word, self.member(&key).or((key == self.key.public()).then_some("this library"))?.to_owned()))
            });
        taken.max_by_key(|(word, _)| word.at)
    }

    /// Why no word on these files is taken.
    fn why_it_waits(&self, name: &SkillName, digest: &Digest) -> String {
        for (word, key) in self.words(name) {
            let is_own_work = word.enabled && word.digest == *digest && word.author_key.as_ref() == Some(&key);
            if let Some(author) = self.member(&key).filter(|_| is_own_work && self.needs_second_person) {
                return format!("only its author, {author}, approved it, and the team needs a second person");
            }
        }
        "no trusted key approved it".to_owned()
    }

    pub(super) async fn exchange_versions(&mut self) -> Result<()> {
        let mut theirs = names(&self.root.join("skills"));
        sort_by_need(&mut theirs, |name| Skill::read(name.clone(), self.folder(name).ok()??).ok());
        for name in &theirs {
            // What a trusted key approved comes first, and then whatever was written over it.
            for _ in 0..2 {
                let received = Box::pin(self.receive(name)).await;
                let is_news = matches!(received, Ok(Some(_)));
                self.report(name, received);
                if !is_news {
                    break;
                }
            }
        }
        let ours = self.reviews.library().catalog()?;
        for name in ours.keys().filter(|name| name.owner().is_none()).chain(&theirs).collect::<BTreeSet<_>>() {
            let sent = self.send(name).map(|()| None);
            self.report(name, sent);
        }
        Ok(())
    }

    async fn receive(&self, name: &SkillName) -> Result<Option<String>> {
        let (agreed, ours) = (self.reviews.library().read(|db| Ok(db.team_state(name)?))?, self.standing(name)?);
        let Some(bundle) = self.folder(name)? else { return Ok(None) };
        let trusted = self.trusted_word(name);
        let unheard = trusted.clone().filter(|(word, _)| word.at > agreed.at).and_then(|(word, member)| {
            let is_there = !word.enabled || word.digest == bundle.digest();
            let files = if is_there { bundle.clone() } else { self.kept(name, &word.digest)? };
            Some((word, member, files))
        });
        let Some((word, member, bundle)) = unheard else {
            let is_known = self
                .reviews
                .library()
                .read(|db| Ok(db.versions(name)?))?
                .iter()
                .any(|known| known.digest == bundle.digest());
            return match is_known || trusted.is_some_and(|(word, _)| word.digest == bundle.digest()) {
                true => Ok(None),
                false => {
                    let why = self.why_it_waits(name, &bundle.digest());
                    self.queue(name, bundle, None, &why).await
                }
            };
        };
        let (reviews, live) =
            (self.reviews.acting_as(Actor::Teammate(member.clone())), ours.as_ref().map(|(digest, _)| digest));
        let common =
            if agreed.parted { agreed.common.clone() } else { agreed.standing.clone().map(|(digest, _)| digest) };
        let has_moved = live.is_some() && live != common.as_ref() && live != Some(&word.digest);
        let is_on = ours.as_ref().is_some_and(|(_, enabled)| *enabled);
        // A change made here may have the fault that the team withdrew it for. With nothing in common, it is another skill.
        let said = if has_moved && (word.enabled || common.is_some()) {
            let said = match word.enabled {
                true => self.queue(name, bundle, common.clone(), &format!("{member} changed it too")).await?,
                false => {
                    is_on.then(|| reviews.library().set_enabled(self.authority, name.as_str(), false)).transpose()?.map(
                        |_| format!("withdrawn by {member}, so your own version is disabled too: enable it to send it"),
                    )
                }
            };
            let parted = TeamState { at: word.at, standing: self.standing(name)?, parted: true, common };
            return self.set_state(name, &parted).map(|()| said);
        } else if !word.enabled {
            (is_on && !has_moved)
                .then(|| {
                    reviews
                        .library()
                        .set_enabled(self.authority, name.as_str(), false)
                        .map(|_| format!("withdrawn by {member}"))
                })
                .transpose()?
        } else {
            if live != Some(&word.digest) {
                Box::pin(self.adopt_pins(&reviews, &word, &bundle)).await?;
                self.adopt(&reviews, &word, bundle).await?;
            }
            // A tool that was turned off here stays off, and that word goes out.
            let was_turned_off_here = ours != agreed.standing && ours.as_ref().is_some_and(|(_, enabled)| !enabled);
            if !was_turned_off_here && self.standing(name)?.is_some_and(|(_, enabled)| !enabled) {
                reviews.library().set_enabled(self.authority, name.as_str(), true)?;
            }
            (self.standing(name)? != ours).then(|| format!("live, approved by {member}"))
        };
        let standing = if word.enabled {
            Some((word.digest, true))
        } else if has_moved {
            agreed.standing
        } else {
            self.standing(name)?
        };
        let parted = agreed.parted && has_moved;
        self.set_state(name, &TeamState { at: word.at, standing, parted, common: agreed.common }).map(|()| said)
    }

    /// Checks it here too, and makes it live. A proposal that was open is filed again on top of it.
    pub(super) async fn adopt(&self, member: &Reviews, word: &Approval, bundle: Bundle) -> Result<()> {
        let reviews = self.reviews;
        let name = &word.skill;
        let origin = Origin {
            door: Source::Team,
            agent: word.agent.clone(),
            author_key: word.author_key.clone(),
            ..Origin::default()
        };
        let id = reviews.library().write(|tx| {
            let open = open_row(tx, name)?;
            if let Some(other) = open
                .as_ref()
                .map(|open| &open.newest)
                .filter(|open| open.digest != word.digest && open.origin.door != Source::Team)
            {
                tx.set_aside(name, other)?;
            }
            let id = member.file_in(tx, Submission { name: name.clone(), bundle, origin, base: None })?;
            let was_decided_elsewhere =
                tx.feedback(id)?.last().is_some_and(|last| matches!(Actor::parse(&last.author), Actor::Teammate(_)));
            let filed = row(tx, id)?;
            if filed.state == ProposalState::ChangesRequested
                || filed.state == ProposalState::Rejected && was_decided_elsewhere && open.is_none()
            {
                member.return_to_queue(self.authority, tx, &filed)?;
            }
            Ok(id)
        })?;
        let proposal = reviews.settled(id).await?;
        let adopted = match proposal.state {
            ProposalState::Pending => member.approve(self.authority, id, Some(&word.digest)).await.map(drop),
            ProposalState::Approved => Ok(()),
            state => Err(Error::new(
                ErrorCode::Refused,
                format!(
                    "the team approved it, but proposal {id} is {} here. {}",
                    toolcrib_format::document::word(&state),
                    failure(&proposal.evidence)
                        .unwrap_or_else(|| format!("To take it, run `toolcrib reopen {id}` and sync."))
                ),
            )),
        };
        if let Some((digest, base, origin)) = reviews.library().read(|db| Ok(db.set_aside_revision(name)?))? {
            let again = reviews.library().write(|tx| {
                tx.clear_set_aside(name)?;
                reviews.file_in(tx, Submission { name: name.clone(), bundle: tx.bundle(&digest)?, origin, base })
            })?;
            reviews.settle(again).await?;
        }
        adopted
    }

    /// Puts the team's files up for review, once. With `base`, they are merged with what is live.
    async fn queue(&self, name: &SkillName, bundle: Bundle, base: Option<Digest>, why: &str) -> Result<Option<String>> {
        let reviews = self.reviews;
        if reviews.library().read(|db| Ok(db.team_queued(name)?))? == Some(bundle.digest()) {
            return Ok(None);
        }
        let open = reviews.library().read(|db| open_row(db, name))?;
        if let Some(open) =
            open.filter(|open| open.newest.origin.door != Source::Team && open.newest.digest != bundle.digest())
        {
            return Err(Error::new(
                ErrorCode::Refused,
                format!("the team has another version, which waits until proposal {} is decided", open.id),
            ));
        }
        let word = self.words(name).into_iter().map(|(word, _)| word).find(|word| word.digest == bundle.digest());
        let (agent, author_key) =
            word.map_or(("the team's repository".to_owned(), None), |word| (word.agent, word.author_key));
        let origin = Origin {
            door: Source::Team,
            agent,
            author_key: author_key.or(Some(String::new())),
            rationale: Some(format!("From the team: {why}.")),
            ..Origin::default()
        };
        let id = reviews.library().write(|tx| {
            tx.set_team_queued(name, &bundle.digest())?;
            reviews.file_in(tx, Submission { name: name.clone(), bundle, origin, base })
        })?;
        waits(&reviews.settled(id).await?, why)
    }

    fn send(&mut self, name: &SkillName) -> Result<()> {
        let (agreed, ours) = (self.reviews.library().read(|db| Ok(db.team_state(name)?))?, self.standing(name)?);
        let last = self.trusted_word(name).map_or(0, |(word, _)| word.at);
        let there = self.folder(name).ok().flatten().map(|bundle| bundle.digest());
        let is_behind = self.trusted_word(name).is_some_and(|(word, _)| {
            word.at > agreed.at && (there.as_ref() == Some(&word.digest) || self.kept(name, &word.digest).is_some())
        });
        // An approval that was undone leaves nothing live, which is a withdrawal.
        let standing = ours.clone().or(agreed.standing.clone().map(|(digest, _)| (digest, false)));
        let Some((digest, enabled)) = standing.filter(|_| !is_behind && (ours != agreed.standing || there.is_none()))
        else {
            return Ok(());
        };
        let (version, origin, bundle) = self.reviews.library().read(|db| {
            let version = db.versions(name)?.into_iter().find(|known| known.digest == digest);
            let revisions =
                version.as_ref().map(|version| db.revisions(version.proposal)).transpose()?.unwrap_or_default();
            let origin =
                revisions.into_iter().rfind(|revision| revision.digest == digest).map(|revision| revision.origin);
            Ok((version, origin.unwrap_or_default(), db.bundle(&digest)?))
        })?;
        if !origin.door.is_shared() {
            return Ok(());
        }
        // Only the merge job brings in new files. A member may still withdraw the team's version, or enable it again.
        if let Some(for_review) = self.for_review.as_mut().filter(|_| there.as_ref() != Some(&digest)) {
            for_review.extend(enabled.then(|| (name.clone(), ForReview { digest, origin })));
            return Ok(());
        }
        let (key, at) = (self.key.public(), toolcrib_store::now().max(last.max(agreed.at).saturating_add(1)));
        write_files(&self.root.join("skills").join(name.as_str()), Some(&bundle))?;
        // No person gave their word for what a policy approved, so each teammate's own review decides.
        let is_signed =
            !enabled || version.is_some_and(|version| !matches!(Actor::parse(&version.approved_by), Actor::Policy(_)));
        if is_signed {
            self.keep(name, &bundle)?;
            let author_key = match origin.door {
                Source::Pack => None,
                Source::Team | Source::Merge => origin.author_key.or(Some(key.clone())),
                _ => Some(key.clone()),
            };
            let word = Approval { skill: name.clone(), digest, enabled, at, author_key, agent: origin.agent };
            write_approval(&self.root, &self.key, &word)?;
        }
        let said = if !enabled {
            "withdrawal sent"
        } else if is_signed {
            "sent, with your approval"
        } else {
            "sent unsigned, since a policy approved it"
        };
        self.sent.push(ItemOutcome::of(name.to_string(), Ok(said.to_owned())));
        let at = if is_signed { at } else { agreed.at };
        self.agreed.push((name.clone(), TeamState { at, standing: ours, ..TeamState::default() }));
        Ok(())
    }
}
