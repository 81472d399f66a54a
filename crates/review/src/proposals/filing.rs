//! Files a bundle as a proposal, or as the next revision of its tool's open one.

use serde_json::json;
use toolcrib_format::{
    AuditAction, Bundle, Digest, Evidence, FeedbackKind, LOCK_FILE, Lock, Origin, Problem, ProposalId, ProposalState,
    Skill, SkillName, Source,
};
use toolcrib_library::{Actor, Error, ErrorCode, Result};
use toolcrib_store::{Db, ProposalRow, Revision, Tx};

use super::authors::{authors_revision, is_rework};
use super::headline;
use crate::lifecycle::{FIRST_STATE, apply};
use crate::{Event, Reviews, open_row, row};

const MINUTE: i64 = 60_000;

pub struct Submission {
    pub name: SkillName,
    pub bundle: Bundle,
    pub origin: Origin,
    /// The version that it was made against, if that may not be the live one.
    pub base: Option<Digest>,
}

/// Pins each library, and keeps the packages that an earlier revision was locked to if it asked for the same.
pub(crate) fn pin(db: &Db, skill: &mut Skill) -> Result<()> {
    let (Some(manifest), Ok(mut lock)) = (&skill.manifest, Lock::of(&skill.bundle)) else { return Ok(()) };
    if manifest.dependencies.is_empty() {
        lock.set_packages(manifest, Vec::new());
    } else if skill.bundle.get(LOCK_FILE).is_none() {
        let open = open_row(db, &skill.name)?.map(|open| open.newest.digest);
        for digest in open.into_iter().chain(db.live(&skill.name)?.map(|live| live.digest)) {
            if let Some(earlier) =
                Lock::of(&db.bundle(&digest)?).ok().filter(|earlier| earlier.covers(manifest) && !lock.covers(manifest))
            {
                lock.set_packages(manifest, earlier.packages);
            }
        }
    }
    let pinned = std::mem::take(&mut lock.libraries);
    for library in &manifest.libraries {
        let (name, versions) = (&library.name, db.versions(&library.name)?);
        let wanted = library.digest.clone().or(pinned.get(name).cloned()).or(db.live(name)?.map(|live| live.digest));
        let Some(digest) =
            wanted.filter(|wanted| *name != skill.name && versions.iter().any(|known| known.digest == *wanted))
        else {
            let fix = format!("Have {name} approved first, and pin only the whole digest of one of its versions.");
            return Err(Problem::new(format!("{name} is not an approved skill here, or not at that digest"), fix)
                .under("libraries")
                .into());
        };
        lock.libraries.insert(name.clone(), digest);
    }
    Ok(lock.write_to(&mut skill.bundle)?)
}

/// The proposal that already holds these bytes, if one does.
fn repeat_of(db: &Db, name: &SkillName, digest: &Digest) -> Result<Option<ProposalId>> {
    if let Some(open) = open_row(db, name)?.filter(|open| open.newest.digest == *digest) {
        return Ok(Some(open.id));
    }
    if db.live(name)?.is_some_and(|live| live.digest == *digest) {
        return Ok(db.versions(name)?.into_iter().find(|known| known.digest == *digest).map(|known| known.proposal));
    }
    for id in db.rejected_with(name, digest)? {
        if db.feedback(id)?.last().is_some_and(|last| last.kind == FeedbackKind::Rejected) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

impl Reviews {
    pub fn file(&self, submission: Submission) -> Result<ProposalId> {
        self.library().write(|tx| self.file_in(tx, submission))
    }

    /// What cannot be read as a skill is refused, and nothing is stored. But an edit in a watched folder
    /// has nobody to refuse, so it is filed, and fails its checks.
    pub fn file_in(&self, tx: &Tx, submission: Submission) -> Result<ProposalId> {
        let Submission { name, bundle, origin, base } = submission;
        let secrets = self.library().secret_values()?;
        let bundle = secrets.removed_from(bundle)?;
        let mut origin = secrets.masked(origin);
        let base = base.or(tx.live(&name)?.map(|live| live.digest));
        if self.library().is_restricted_agent() {
            self.check_profile(&name, Skill::read(name.clone(), bundle.clone()).ok().as_ref())?;
        }
        let read = Skill::read(name.clone(), bundle.clone())
            .map_err(Error::from)
            .and_then(|mut skill| pin(tx, &mut skill).map(|()| skill));
        let skill = match read {
            Err(error)
                if matches!(origin.door, Source::Watcher | Source::Merge) && error.code == ErrorCode::InvalidInput =>
            {
                None
            }
            read => Some(read?),
        };
        let bundle = skill.as_ref().map_or(&bundle, |skill| &skill.bundle);
        let open = open_row(tx, &name)?;
        let earlier = open.as_ref().map(|open| tx.revisions(open.id)).transpose()?.unwrap_or_default();
        let same_files = |revision: &&Revision| revision.digest == bundle.digest();
        let filer = match earlier.iter().rfind(same_files) {
            _ if self.library().actor().is_agent() => self.library().actor().clone(),
            // Toolcrib puts a revision back when the edit that replaced it is reverted.
            Some(restored) if *self.library().actor() == Actor::Toolcrib => Actor::parse(&restored.filed_by),
            _ if matches!(origin.door, Source::Spec | Source::Template) && !origin.agent.is_empty() => {
                Actor::agent(&origin.agent)
            }
            _ => self.library().actor().clone(),
        };
        if origin.agent.is_empty() {
            origin.agent = filer.name();
        }
        if let Some(id) = repeat_of(tx, &name, &bundle.digest())? {
            self.handle_resubmission(tx, row(tx, id)?, &filer, origin, base)?;
            return Ok(id);
        }
        if let Some(open) = &open {
            // A reviewer's edit stays when the author sends the same files again.
            let own = authors_revision(&earlier, open.newest.number).filter(same_files);
            let is_edited = own.is_some_and(|own| {
                Actor::parse(&own.filed_by).is_same_author(&filer)
                    && earlier.iter().any(|later| later.number > own.number && later.origin.door == Source::Reviewer)
            });
            if is_edited && filer.is_agent() && !is_rework(origin.door) {
                return Ok(open.id);
            }
            self.check_replacement(tx, open, &filer, origin.door)?;
        }
        if filer.is_agent() && matches!(origin.door, Source::Spec | Source::Template | Source::Folder | Source::Model) {
            self.check_rate_limit(tx, &filer)?;
        }
        let (id, number) = match open {
            Some(open) => {
                apply(tx, &open, Event::Revise)?;
                (open.id, open.newest.number + 1)
            }
            None => (tx.add_proposal(&name, FIRST_STATE)?, 1),
        };
        let digest = tx.put_bundle(bundle)?;
        self.library().audit_as(
            tx,
            &filer,
            AuditAction::Propose,
            name.as_str(),
            json!({"proposal": id, "revision": number, "digest": digest, "door": origin.door}),
        )?;
        self.discovery.filed(tx, id, &name, &origin)?;
        tracing::info!(proposal = %id, revision = number, tool = %name, "filed");
        let headline = headline(skill.as_ref(), &origin, base.as_ref());
        let is_own_work =
            !matches!(origin.door, Source::Team | Source::Upstream | Source::Pack | Source::Merge | Source::Model);
        let revision = Revision {
            number,
            digest,
            base,
            filed_by: filer.to_string(),
            created_at: toolcrib_store::now(),
            run: None,
            unfinished: false,
            headline,
            origin,
            evidence: Evidence::default(),
        };
        tx.add_revision(id, &skill.map_or(name.to_string(), |skill| skill.shown_name()), &revision)?;
        if is_own_work && self.library().is_trusted() {
            tx.set_seen_revision(id, &self.library().actor().to_string(), number)?;
        }
        Ok(id)
    }

    /// Takes what is new about a submission whose bytes are `known`'s.
    fn handle_resubmission(
        &self,
        tx: &Tx,
        mut known: ProposalRow,
        filer: &Actor,
        origin: Origin,
        base: Option<Digest>,
    ) -> Result<()> {
        let is_own = |revision: &Revision| {
            origin.door == Source::Spec
                && revision.origin.door == Source::Spec
                && Actor::parse(&revision.filed_by).is_same_author(filer)
        };
        if !known.state.is_open() {
            return match open_row(tx, &known.skill)? {
                Some(open) if known.state == ProposalState::Approved && tx.revisions(open.id)?.iter().all(is_own) => {
                    self.withdraw(tx, &open, "Its author proposed the live version again.")
                }
                _ => Ok(()),
            };
        }
        // A failure may have had a cause outside the bytes, such as a package index that was down.
        // And an author who is told of a conflict may answer that these bytes are right for the live version too.
        let mut check_again = known.state == ProposalState::Failed || known.newest.base != base;
        let newest = &mut known.newest;
        if is_own(newest) {
            newest.headline.priority = origin.priority;
            newest.origin.priority = origin.priority;
            if origin.request_args.is_some() && origin.request_args != newest.origin.request_args {
                newest.origin.request_args = origin.request_args;
                check_again |= known.state == ProposalState::Pending;
            }
        }
        (newest.headline.new_tool, newest.base) = (base.is_none(), base);
        tx.update_revision(known.id, newest)?;
        tx.set_revision_origin(known.id, newest)?;
        if check_again {
            apply(tx, &known, Event::Revise)?;
        }
        Ok(())
    }

    fn check_rate_limit(&self, db: &Db, filer: &Actor) -> Result<()> {
        let (limit, now) = (self.library().config()?.proposals_per_minute.get() as usize, toolcrib_store::now());
        let recent = db.revisions_filed_since(&filer.to_string(), now - MINUTE)?;
        let Some(oldest) = recent.len().checked_sub(limit).map(|index| recent[index]) else { return Ok(()) };
        let message = format!(
            "too many proposals: the rate limit is {limit} a minute from one agent. Wait {} s, then propose it again",
            (oldest + MINUTE - now) / 1000 + 1
        );
        Err(Error::new(ErrorCode::RateLimited, message)
            .hint("A person reads each one, so propose only what the task needs."))
    }
}
