//! Clients, settings, secrets, the audit and the installation's health.

use std::io::IsTerminal;
use toolcrib_library::{SignInOptions, SignInState};
use toolcrib_workbench::SignInTarget;

use serde_json::{Value, json};
use toolcrib_format::{CheckStatus, SecretPlace, document};
use toolcrib_library::Result;
use toolcrib_store::AuditFilter;
use toolcrib_workbench::{Connecting, Restored, RiskyStep, Workbench};

use crate::arguments::{Clients, ConfigCommand, SecretCommand, SetupCommand};
use crate::output::{Output, Report, remark};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: SetupCommand, names_project: bool, output: Output) -> Result<Report> {
    let connect = |Clients { clients, scope, dry_run }, remove| {
        render::outcomes(&workbench.clients().connect(
            workbench.authority().ok(),
            &clients,
            Connecting { names_project, project: scope == "project", dry_run, remove },
        ))
    };
    let plain = |value: &Value| value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
    Ok(match command {
        SetupCommand::Connect(clients) => connect(clients, false),
        SetupCommand::Disconnect(clients) => connect(clients, true),
        SetupCommand::Config(ConfigCommand::Get { key }) => {
            workbench.library().setting(key.as_deref()).map(|value| Report::new(&value, plain(&value)))?
        }
        SetupCommand::Config(ConfigCommand::Set { key, value }) => {
            let is_text = workbench.library().setting(Some(&key)).is_ok_and(|now| now.is_string());
            let parsed = serde_json::from_str(&value).ok().filter(|parsed: &Value| !is_text || parsed.is_string());
            let value = parsed.unwrap_or(value.into());
            input::confirm(workbench, RiskyStep::SetSetting { key: &key, value: &value }, output)?;
            workbench.library().set_setting(workbench.authority()?, &key, value)?;
            workbench
                .library()
                .setting(Some(&key))
                .map(|value| Report::new(json!({"key": key, "value": value}), format!("{key} = {}", plain(&value))))?
        }
        SetupCommand::Secret(SecretCommand::Set { name }) => {
            input::confirm(workbench, RiskyStep::SetSecret { name: &name }, output)?;
            if std::io::stdin().is_terminal() {
                remark("Paste the value, then press Enter and Ctrl-D. Piping it in keeps it off the screen.");
            }
            let stored = workbench.library().set_secret(
                workbench.authority()?,
                &name,
                &document::decode(&input::standard_input()?)?,
            )?;
            let kept = if stored.kept_in == SecretPlace::File {
                "a file that only you can read, since there is no keyring here to take it"
            } else {
                "the system's keyring"
            };
            let json = json!({"name": name, "kept_in": stored.kept_in, "warnings": stored.warnings});
            Report { remarks: stored.warnings.join("\n"), ..Report::new(json, format!("{name} is in {kept}.")) }
        }
        SetupCommand::Secret(SecretCommand::Login { name, issuer, authorize_url, token_url, how }) => {
            let (target, opens_browser) = (SignInTarget::Secret(name), !how.no_browser);
            input::confirm(workbench, RiskyStep::SignIn { target: &target }, output)?;
            let options = SignInOptions { issuer, authorize_url, token_url, ..how.options() };
            super::sign_in::run(workbench, target, options, opens_browser).await?
        }
        SetupCommand::Secret(SecretCommand::List) => {
            let secrets = workbench.library().secrets()?;
            let rows = secrets.iter().map(|secret| {
                [
                    secret.name.clone(),
                    secret
                        .problem
                        .clone()
                        .or_else(|| (secret.sign_in == Some(SignInState::Ended)).then(|| "signed out".to_owned()))
                        .or(secret.kept_in.as_ref().map(document::word))
                        .unwrap_or_else(|| "not set".to_owned()),
                    secret.used_by.join(", "),
                ]
            });
            Report::new(
                &secrets,
                render::table(
                    ["NAME", "KEPT IN", "USED BY"],
                    rows,
                    "There are no secrets. Add one with: toolcrib secret set NAME",
                ),
            )
        }
        SetupCommand::Secret(SecretCommand::Remove { name }) => {
            input::confirm(workbench, RiskyStep::RemoveSecret { name: &name }, output)?;
            workbench.library().remove_secret(workbench.authority()?, &name).map(|()| Report::removed(&name))?
        }
        SetupCommand::Audit { verify: true, .. } => {
            let verdict = workbench.library().verify_audit()?;
            let whole = format!("The chain of {} entries is unbroken. Its head is {}", verdict.entries, verdict.head);
            Report::new(&verdict, verdict.reason.as_ref().map_or(whole, |why| format!("The chain is broken: {why}.")))
                .failed_if(!verdict.ok)
        }
        SetupCommand::Audit { text, limit, .. } => {
            let mut entries = workbench.library().audit(&AuditFilter {
                text,
                limit: limit.unwrap_or(if output.json { u32::MAX } else { 50 }),
                ..AuditFilter::default()
            })?;
            entries.reverse();
            let rows = entries.iter().map(|entry| {
                [
                    entry.seq.to_string(),
                    render::time(entry.at),
                    entry.actor.clone(),
                    entry.action.clone(),
                    entry.subject.clone(),
                    entry.detail.to_string(),
                ]
            });
            Report::new(
                &entries,
                render::table(["ENTRY", "WHEN", "WHO", "DID", "TO", "DETAIL"], rows, "Nothing has happened yet."),
            )
        }
        SetupCommand::Backup { target } => {
            let backup = workbench.backup(&target)?;
            Report { remarks: backup.warnings.join("\n"), ..Report::new(&backup, &backup.path) }
        }
        SetupCommand::Doctor => {
            let checks = workbench.doctor().await;
            let failed = checks.iter().any(|check| check.status == CheckStatus::Failed);
            Report::new(
                json!({"ok": !failed, "checks": checks}),
                format!(
                    "Toolcrib {}\n{}",
                    env!("CARGO_PKG_VERSION"),
                    render::evidence::checks(checks.iter().map(|part| (
                        part.name.clone(),
                        part.status,
                        part.detail.as_str()
                    )))
                ),
            )
            .failed_if(failed)
        }
    })
}

pub fn restored(restored: &Restored) -> Report {
    let mut json = json!(restored);
    json["restored"] = true.into();
    let text = format!(
        "It is restored. What it replaced is in {}.\n{}{}",
        restored.replaced.display(),
        render::section("This is now so, and was not before", restored.turned_on.clone()),
        render::section(
            "These were not brought back, since they may have been removed since",
            restored.left_out.clone()
        )
    );
    Report::new(json, text)
}
