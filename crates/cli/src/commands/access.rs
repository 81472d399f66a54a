//! Profiles and tokens.

use toolcrib_format::{SkillName, document};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_workbench::{RiskyStep, Workbench};

use crate::arguments::{AccessCommand, ProfileCommand, TokenCommand};
use crate::output::{Output, Report};
use crate::{input, render};

pub fn run(workbench: &Workbench, command: AccessCommand, profile: Option<String>, output: Output) -> Result<Report> {
    match command {
        AccessCommand::Profile(command) => profiles(workbench, command, output),
        AccessCommand::Token(TokenCommand::Add { name, rate, stdin }) => {
            let given = if stdin { Some(document::decode(&input::standard_input()?)?.to_string()) } else { None };
            let new = workbench.library().add_token(workbench.authority()?, &name, profile, rate, given.as_deref())?;
            Ok(Report { remarks: "Copy it now: only its digest is kept.".into(), ..Report::new(&new, &new.token) })
        }
        AccessCommand::Token(TokenCommand::List) => {
            let tokens = workbench.library().tokens()?;
            let rows = tokens.iter().map(|token| {
                [
                    token.name.clone(),
                    token.profile.clone().unwrap_or_default(),
                    token.per_minute.to_string(),
                    render::time(token.created_at),
                ]
            });
            Ok(Report::new(
                &tokens,
                render::table(["NAME", "PROFILE", "PER MINUTE", "MADE"], rows, "There are no tokens."),
            ))
        }
        AccessCommand::Token(TokenCommand::Remove { name }) => {
            input::confirm(workbench, RiskyStep::RemoveToken { name: &name }, output)?;
            workbench.library().remove_token(workbench.authority()?, &name).map(|()| Report::removed(&name))
        }
    }
}

fn profiles(workbench: &Workbench, command: ProfileCommand, output: Output) -> Result<Report> {
    let views = workbench.profiles()?;
    match command {
        ProfileCommand::List => {
            let rows = views.iter().map(|view| {
                let allowed = view.profile.allow.as_ref().map_or("*".to_owned(), |names| names.join(", "));
                let about = view.problem.clone().unwrap_or_else(|| view.profile.description.clone());
                [
                    view.name.clone(),
                    allowed,
                    view.profile.deny.join(", "),
                    view.hides.join(", "),
                    view.hidden.join(", "),
                    about,
                ]
            });
            let heads = ["NAME", "ALLOWS", "DENIES", "HIDES", "HIDDEN BY UPSTREAM", "ABOUT"];
            let warnings: Vec<String> = views
                .iter()
                .flat_map(|view| view.warnings.iter().map(|warning| format!("{}: {warning}", view.name)))
                .collect();
            Ok(Report {
                remarks: warnings.join("\n"),
                ..Report::new(&views, render::table(heads, rows, "There are no profiles."))
            })
        }
        ProfileCommand::Set { name, description, allow, deny, before, after, history, serve, native } => {
            let name = SkillName::parse(&name)?.to_string();
            let existing = views.into_iter().find(|view| view.name == name);
            if let Some(problem) = existing.as_ref().and_then(|view| view.problem.clone()) {
                return Err(Error::new(ErrorCode::InvalidInput, problem)
                    .hint("Mend the file first, so that nothing in it is lost."));
            }
            let mut profile = existing.map(|view| view.profile).unwrap_or_default();
            profile.description = description.unwrap_or(profile.description);
            let trimmed = |names: Vec<String>| -> Vec<String> {
                names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
            };
            profile.allow = allow.map(trimmed).or(profile.allow);
            profile.native = native.unwrap_or(profile.native);
            let hooks = &mut profile.hooks;
            for (list, given) in [
                (&mut profile.deny, deny),
                (&mut profile.serve, serve),
                (&mut hooks.tool_execute_before, before),
                (&mut hooks.tool_execute_after, after),
                (&mut hooks.hist_add_tool_result, history),
            ] {
                given.into_iter().for_each(|given| *list = trimmed(given));
            }
            workbench.library().save_profile(workbench.authority()?, &name, &profile)?;
            let warnings = workbench.profile_warnings(&profile)?;
            let mut json = serde_json::json!(profile);
            json["warnings"] = serde_json::json!(warnings);
            let saved = Report::new(json, format!("The profile {name} is saved. Use it with --profile {name}."));
            Ok(Report { remarks: warnings.join("\n"), ..saved })
        }
        ProfileCommand::Remove { name } => {
            input::confirm(workbench, RiskyStep::RemoveProfile { name: &name }, output)?;
            workbench.library().remove_profile(workbench.authority()?, &name).map(|()| Report::removed(&name))
        }
    }
}
