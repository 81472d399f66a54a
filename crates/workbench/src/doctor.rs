//! Tries each part of an installation, and says what to do about those that do not work.

use serde::Serialize;
use toolcrib_format::{CheckStatus, NoticeKind, Runtime, SecretPlace, document};
use toolcrib_library::SignInState;
use toolcrib_library::{Error, ErrorCode, Result, read_folder};
use toolcrib_runner::RunOptions;
use toolcrib_sandbox::Confinement;

use crate::Workbench;
use crate::tools::scaffold::template_spec;

/// How one part of the installation is.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub name: String,
    pub status: CheckStatus,
    pub detail: String,
}

impl Workbench {
    /// What only some tools need gives a warning, not a failure.
    pub async fn doctor(&self) -> Vec<Diagnosis> {
        let check = |name: &str, trouble, found: Result<String>| match found {
            Ok(detail) => Diagnosis { name: name.to_owned(), status: CheckStatus::Passed, detail },
            Err(error) => Diagnosis { name: name.to_owned(), status: trouble, detail: error.to_string() },
        };
        let refused = |why: String| Error::new(ErrorCode::Refused, why);
        let writable = |folder: &std::path::Path| {
            tempfile::tempfile_in(folder).map(|_| folder.display().to_string()).map_err(Error::at(folder))
        };
        let database = self
            .library()
            .read(|db| Ok(db.check_integrity().and_then(|()| db.live_count())?))
            .map(|tools| format!("sound, with {tools} live"));
        let audit = self.library().verify_audit().and_then(|verdict| {
            verdict.reason.map_or(Ok(format!("{} entries, unbroken", verdict.entries)), |why| Err(refused(why)))
        });
        let folders =
            self.reviews().folder_watcher().skill_folders().iter().try_fold(0, |count, folder| {
                read_folder(folder).map(|_| count + 1).map_err(|error| error.in_file(folder))
            });
        let uv = toolcrib_sandbox::find_uv().map(|path| path.display().to_string());
        let no_uv = || {
            refused("uv was not found, so packages and native tools cannot be used".to_owned())
                .hint("Install it, or name its file in TOOLCRIB_UV.")
        };
        let exposed: Vec<_> =
            self.library().home().exposed_paths().iter().map(|path| path.display().to_string()).collect();
        let privacy = match exposed.as_slice() {
            [] => Ok("only you can read the library".to_owned()),
            paths => Err(refused(format!("other users can reach {}", paths.join(", ")))
                .hint("Make yourself their owner, or use a disk that keeps modes.")),
        };
        let shell =
            toolcrib_sandbox::shell_confinement().await.map_err(Error::from).and_then(|unconfined| match unconfined {
                None => Ok("it runs in a worker that the kernel confines".to_owned()),
                Some(why) => Err(refused(format!("its worker is not confined by the kernel ({why})"))
                    .hint("Bash tools still run, since the shell starts no program.")),
            });
        let settings = match self.library().config() {
            Ok(config) if config.unknown_keys.is_empty() => {
                check("settings", CheckStatus::Failed, Ok(format!("the policy is {}", document::word(&config.policy))))
            }
            Ok(config) => check("settings", CheckStatus::Warned, Err(refused(config.unknown_keys.join(" ")))),
            Err(error) => check("settings", CheckStatus::Failed, Err(error)),
        };
        let mut checks = vec![
            check("home", CheckStatus::Failed, writable(self.library().home().path())),
            check("cache", CheckStatus::Failed, writable(self.library().cache())),
            settings,
            check("database", CheckStatus::Failed, database),
            check("audit", CheckStatus::Failed, audit),
            check("folders", CheckStatus::Warned, folders.map(|count| format!("{count} can be read"))),
            check("uv", CheckStatus::Warned, uv.ok_or_else(no_uv)),
            check("privacy", CheckStatus::Warned, privacy),
            check("shell", CheckStatus::Warned, shell),
            check("confinement", CheckStatus::Warned, self.confinement_health()),
            check("search", CheckStatus::Warned, self.search_and_knowledge_health().await),
            check("secrets", CheckStatus::Warned, self.secrets_health()),
            check("notices", CheckStatus::Warned, self.notices_health()),
        ];
        for runtime in [Runtime::Python, Runtime::Javascript, Runtime::Bash, Runtime::Hybrid, Runtime::NativePython] {
            let trouble = if runtime == Runtime::NativePython { CheckStatus::Warned } else { CheckStatus::Failed };
            checks.push(check(&document::word(&runtime), trouble, self.try_runtime(runtime).await));
        }
        let connected: Vec<String> = self
            .clients()
            .statuses()
            .into_iter()
            .filter(|client| client.connected || client.by_url)
            .map(|client| client.name)
            .collect();
        let no_client =
            || refused("no client's own settings name this library".to_owned()).hint("Run: toolcrib connect CLIENT");
        checks.push(check(
            "clients",
            CheckStatus::Warned,
            (!connected.is_empty()).then(|| connected.join(", ")).ok_or_else(no_client),
        ));
        checks
    }

    async fn search_and_knowledge_health(&self) -> Result<String> {
        let collections = self.knowledge().collections().await?.len();
        let backend = document::word(&self.library().config()?.knowledge_backend);
        Ok(format!("{}; {collections} collections, {backend}", self.search().search_health().await?))
    }

    /// Those of secrets and settings have a diagnosis of their own.
    fn notices_health(&self) -> Result<String> {
        let mut notices = self.notices()?;
        notices.retain(|notice| !matches!(notice.kind, NoticeKind::Secret | NoticeKind::Setting));
        let lines: Vec<String> =
            notices.iter().map(|notice| format!("{}: {}", notice.subject, notice.message)).collect();
        if lines.is_empty() {
            Ok("nothing needs attention".to_owned())
        } else {
            Err(Error::new(ErrorCode::Refused, lines.join("; ")))
        }
    }

    fn confinement_health(&self) -> Result<String> {
        match self.runner().sandbox().confinement() {
            Confinement::Namespaces | Confinement::Seatbelt => {
                Ok("native tools can be confined: a probe was refused a file and a socket".to_owned())
            }
            Confinement::Landlock { why } => {
                let message = format!(
                    "native tools are confined by Landlock and seccomp alone, so they get no file \
                    fixtures ({why})"
                );
                Err(Error::new(ErrorCode::Unavailable, message).hint(namespace_remedy()))
            }
            Confinement::None { why } => Err(Error::new(ErrorCode::Unavailable, why.clone()).hint(
                "Native tools do not run here. Use Linux 6.2 or newer with Landlock on, or allow one all of your \
                 rights: toolcrib unconfined NAME on",
            )),
        }
    }

    fn secrets_health(&self) -> Result<String> {
        let secrets = self.library().secrets()?;
        self.library().secret_values()?.require_all()?;
        if let Some(missing) = secrets.iter().find(|secret| secret.kept_in.is_none()) {
            return Err(Error::new(ErrorCode::NotFound, format!("{} is not set", missing.name))
                .hint(format!("Run: toolcrib secret set {}", missing.name)));
        }
        for secret in secrets.iter().filter(|secret| secret.sign_in == Some(SignInState::Ended)) {
            if let Some(sign_in) = self.library().secret_values()?.sign_in(&secret.name)? {
                return Err(sign_in.ended(&secret.name));
            }
        }
        let filed = secrets.iter().filter(|secret| secret.kept_in == Some(SecretPlace::File)).count();
        Ok(format!("{} in the keyring, {filed} in a file that only you can read", secrets.len() - filed))
    }

    /// Runs the example of that runtime's template.
    async fn try_runtime(&self, runtime: Runtime) -> Result<String> {
        let spec = template_spec("doctor_probe", runtime)?;
        let loaded = self.runner().prepare(toolcrib_format::Skill::read(spec.name, spec.bundle)?)?;
        let function = &loaded.program.skill.functions()[0];
        let options = RunOptions::on_fixtures(&loaded, Default::default(), Default::default());
        let result =
            self.runner().execute(&loaded, &function.name, function.examples[0].args.clone(), options).await.result;
        match Some(&result.result) == function.examples[0].result.as_ref() {
            true => Ok(format!("a call gave the right answer in {:.0} ms", result.execution_time * 1000.0)),
            false => Err(Error::new(
                ErrorCode::Refused,
                result.error.map_or(format!("a call gave {}", result.result), |error| error.to_string()),
            )),
        }
    }
}

fn namespace_remedy() -> &'static str {
    let restriction = std::fs::read_to_string("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
    if restriction.is_ok_and(|setting| setting.trim() == "1") {
        "AppArmor forbids user namespaces here. Install the .deb, whose profile allows them for Toolcrib, or load \
         packaging/apparmor/toolcrib for this program."
    } else {
        "Allow user namespaces: set the sysctl user.max_user_namespaces above 0 and kernel.unprivileged_userns_clone \
         to 1, or in a container relax its seccomp profile."
    }
}
