//! A server's keys and tokens: where they are kept, and what happens when the server refuses one.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use toolcrib_format::{CallError, Digest, Limits, SkillName, UpstreamServer};
use toolcrib_library::{Authority, Error, ErrorCode, Result, SignInState};
use toolcrib_upstream::{Challenge, Connection, Secrets};

use crate::Upstreams;

/// A header or a variable with one of these in its name holds a credential.
const KEY_WORDS: [&str; 6] = ["auth", "key", "token", "secret", "password", "cookie"];

type Answer<T> = std::result::Result<T, CallError>;

pub(crate) fn names_a_key(name: &str) -> bool {
    KEY_WORDS.iter().any(|word| name.to_lowercase().contains(word))
}

fn secret_name(text: &str) -> String {
    text.to_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// The secret that a sign-in fills. It depends on the address, so a token never goes to another one.
pub(crate) fn token_secret(name: &SkillName, url: &str) -> String {
    let digest = Digest::of(format!("{name} {url}").as_bytes()).to_string();
    secret_name(&format!("MCP_{:.40}_TOKEN_{}", name.as_str(), &digest[digest.len() - 12..]))
}

fn unavailable(error: CallError) -> Error {
    Error { hint: error.suggestion, ..Error::new(ErrorCode::Unavailable, error.message) }
}

fn own_token(name: &SkillName, server: &UpstreamServer) -> Option<String> {
    Some(token_secret(name, server.url.as_ref()?)).filter(|secret| server.secrets.contains(secret))
}

fn needs_sign_in(name: &SkillName, server: &UpstreamServer, why: String) -> Error {
    let hint = match server.bearer_secret() {
        _ if own_token(name, server).is_some() => format!("A person has to run: toolcrib upstream login {name}"),
        Some(secret) => format!("Check the secret {secret}."),
        None => format!(
            "Sign in with `toolcrib upstream login {name} --url {}`, or give it a token with --secret.",
            server.shown()
        ),
    };
    Error::new(ErrorCode::NeedsSignIn, why).hint(hint)
}

impl Upstreams {
    /// A skill's files are shown to agents and shared with a team, so a header that holds a key gets it from a secret.
    /// Answers with the secrets that it made.
    pub(super) fn move_keys_to_secrets(
        &self,
        person: &Authority,
        name: &SkillName,
        server: &mut UpstreamServer,
    ) -> Result<Vec<String>> {
        let (stored, mut made) = (self.library().secret_values()?, Vec::new());
        for (header, value) in server.headers.iter_mut().filter(|_| server.url.is_some()) {
            if names_a_key(header) && !value.contains("${") {
                let plain = secret_name(&format!("MCP_{name}_{header}"));
                let (scheme, key) = value.split_at(
                    value
                        .find(' ')
                        .filter(|_| header.eq_ignore_ascii_case("authorization"))
                        .map_or(0, |space| space + 1),
                );
                // The live version keeps its own key.
                let (mut secret, mut number) = (plain.clone(), 1);
                while stored.value(&secret)?.is_some_and(|other| other != key.trim()) {
                    number += 1;
                    secret = format!("{plain}_{number}");
                }
                if stored.value(&secret)?.is_none() {
                    self.library().set_secret(person, &secret, key)?;
                    made.push(secret.clone());
                }
                *value = format!("{scheme}${{{secret}}}");
            }
            for (named, _) in value.split("${").skip(1).filter_map(|rest| rest.split_once('}')) {
                if !server.secrets.iter().any(|known| known == named) {
                    server.secrets.push(named.to_owned());
                }
            }
        }
        Ok(made)
    }

    /// Gives a server that has no token the one of an earlier sign-in, if there is one.
    pub(super) fn use_sign_in(&self, name: &SkillName, server: &mut UpstreamServer) -> Result<()> {
        if let Some(url) = server.url.as_ref().filter(|_| server.bearer_secret().is_none()) {
            let secret = token_secret(name, url);
            server.secrets.extend(self.library().secret_values()?.contains(&secret).then_some(secret));
        }
        Ok(())
    }

    pub(super) fn sign_in_state(&self, name: &SkillName, server: &UpstreamServer) -> Option<SignInState> {
        let secret = own_token(name, server)?;
        let stored = self.library().secret_values().and_then(|secrets| secrets.sign_in(&secret));
        Some(if let Ok(Some(sign_in)) = stored { sign_in.state() } else { SignInState::Ended })
    }

    async fn secrets_of(&self, name: &SkillName, server: &UpstreamServer) -> Result<Secrets> {
        let stored = self.library().secret_values()?;
        if own_token(name, server).is_some_and(|secret| !stored.contains(&secret)) {
            return Err(needs_sign_in(name, server, format!("nobody is signed in to {name}")));
        }
        self.library().renew_secrets(&server.secrets).await?;
        let value = |name: &String| Ok((name.clone(), self.library().named_secret(name)?.unwrap_or_default()));
        server.secrets.iter().map(value).collect()
    }

    /// The server's challenge to a request that has no token.
    pub(crate) async fn challenge(&self, server: &UpstreamServer) -> Result<Option<Challenge>> {
        let listed = async { Connection::open(server, &Secrets::new()).await?.tools(false).await };
        match listed.await {
            Ok(_) => Ok(None),
            Err(error) => Challenge::of(&error).map(Some).ok_or_else(|| unavailable(error)),
        }
    }

    /// Does `work` on a connection. If the server refuses a sign-in's token, it has done nothing, so the token is
    /// renewed and the work is tried once more.
    pub(super) async fn ask<T, Work: Future<Output = Answer<T>>>(
        &self,
        name: &SkillName,
        server: &UpstreamServer,
        limits: Limits,
        work: impl Fn(Arc<Connection>) -> Work,
    ) -> Result<Answer<T>> {
        // The rest of the time is for starting it anew, and for the call.
        let timeout = Duration::try_from_secs_f64(limits.timeout_s / 6.0).unwrap_or_default();
        let mut secrets = self.secrets_of(name, server).await?;
        let mut may_renew = true;
        loop {
            let masks = self.library().secret_values()?;
            let error = match async { work(self.connections.to(server, secrets.clone(), timeout).await?).await }.await {
                Ok(answer) => return Ok(Ok(answer)),
                Err(error) => masks.masked(error),
            };
            let Some(challenge) = Challenge::of(&error) else { return Ok(Err(error)) };
            match (server.bearer_secret(), challenge.missing_scopes) {
                (Some(secret), Some(scopes)) => self.library().want_scopes(secret, scopes).await?,
                (Some(secret), None) if std::mem::take(&mut may_renew) => {
                    self.library().renew_secret(secret, secrets.get(secret).cloned()).await?;
                    let renewed = self.secrets_of(name, server).await?;
                    if std::mem::replace(&mut secrets, renewed) != secrets {
                        continue;
                    }
                }
                _ => {}
            }
            return Err(needs_sign_in(name, server, error.message));
        }
    }

    /// With `recent`, a list of a moment ago will do.
    pub(super) async fn list_tools(
        &self,
        name: &SkillName,
        server: &UpstreamServer,
        limits: Limits,
        recent: bool,
    ) -> Result<Arc<Vec<Value>>> {
        self.ask(name, server, limits, |connection| async move { connection.tools(recent).await })
            .await?
            .map_err(unavailable)
    }
}
