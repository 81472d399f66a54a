//! Secrets whose value is an OAuth access token, which is renewed before it is used.
//! What renews one is a secret too, under a name that no tool can ask for.

use std::collections::BTreeMap;
use std::fs::File;

use serde::{Deserialize, Serialize};
use toolcrib_format::{Millis, Permissions, SkillName};
use toolcrib_oauth::{Client, Grant, Tokens};
use toolcrib_system::open_lock_file;
use ts_rs::TS;

use super::masking::Secrets;
use crate::{Authority, Error, ErrorCode, Library, Result};

const RECORD_SUFFIX: &str = " (sign-in)";
/// A token is renewed this long before it expires, or half-way if that is later.
const MARGIN: Millis = 120_000;

/// How to sign in. A server's provider is found from the server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct SignInOptions {
    pub issuer: Option<String>,
    /// With `token_url`, for a provider that publishes no metadata.
    pub authorize_url: Option<String>,
    pub token_url: Option<String>,
    pub scopes: Option<Vec<String>>,
    /// With none, Toolcrib registers itself.
    pub client_id: Option<String>,
    /// The name of a secret.
    pub client_secret: Option<String>,
    /// The name of a secret that holds a key in PEM.
    pub private_key: Option<String>,
    pub client_metadata_url: Option<String>,
    /// Of the redirect address, `http://127.0.0.1:PORT/callback`.
    pub port: Option<u16>,
    /// Signs in as the client itself, with no person.
    pub client_credentials: Option<bool>,
    /// Further parameters of the authorization request.
    pub parameters: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SignInState {
    Active,
    /// It cannot be renewed, so a person has to sign in again.
    Ended,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SignIn {
    pub options: SignInOptions,
    pub client: Client,
    /// Those that were asked for, and those that a server has wanted since.
    pub scopes: Vec<String>,
    /// The upstream server that it is for, and that server's address.
    pub server: Option<(SkillName, String)>,
    refresh_token: Option<String>,
    /// The access token before this one, which may still be good.
    previous_token: Option<String>,
    renew_at: Option<Millis>,
    expires_at: Option<Millis>,
    /// Why the provider will not renew it.
    revoked: Option<String>,
}

pub(super) fn record_name(secret: &str) -> String {
    format!("{secret}{RECORD_SUFFIX}")
}

pub(super) fn is_record(name: &str) -> bool {
    name.ends_with(RECORD_SUFFIX)
}

/// If this is a sign-in's record, its secret's name and the further values in it that are to be masked.
pub(super) fn masked_in(name: &str, record: &str) -> Option<(String, Vec<String>)> {
    let secret = name.strip_suffix(RECORD_SUFFIX)?;
    let SignIn { refresh_token, previous_token, client, .. } = serde_json::from_str(record).ok()?;
    Some((secret.to_owned(), [refresh_token, previous_token, client.secret].into_iter().flatten().collect()))
}

impl SignInOptions {
    /// These, and for the rest those of an earlier sign-in. Another provider takes over nothing, and another client
    /// nothing of the old one's.
    pub fn over(self, earlier: &Self) -> Self {
        let provider =
            |options: &Self| (options.issuer.clone(), options.authorize_url.clone(), options.token_url.clone());
        if provider(&self) != (None, None, None) && provider(&self) != provider(earlier) {
            return self;
        }
        let (issuer, authorize_url, token_url) = provider(earlier);
        let names_client = self.client_id.is_some() || self.client_metadata_url.is_some();
        Self {
            issuer,
            authorize_url,
            token_url,
            scopes: self.scopes.clone().or(earlier.scopes.clone()),
            port: self.port.or(earlier.port),
            parameters: self.parameters.clone().or(earlier.parameters.clone()),
            ..if names_client { self } else { earlier.clone() }
        }
    }
}

impl Secrets {
    pub fn sign_in(&self, secret: &str) -> Result<Option<SignIn>> {
        let damaged = |_| Error::new(ErrorCode::Storage, format!("the sign-in of {secret} is damaged"));
        self.value(&record_name(secret))?.map(|record| serde_json::from_str(record).map_err(damaged)).transpose()
    }
}

impl SignIn {
    pub fn new(
        options: SignInOptions,
        client: Client,
        scopes: Vec<String>,
        server: Option<(SkillName, String)>,
    ) -> Self {
        Self {
            options,
            client,
            scopes,
            server,
            refresh_token: None,
            previous_token: None,
            renew_at: None,
            expires_at: None,
            revoked: None,
        }
    }

    fn renewal(&self) -> Option<Grant> {
        match (&self.revoked, self.options.client_credentials) {
            (Some(_), _) => None,
            (None, Some(true)) => Some(Grant::ClientCredentials { scopes: self.scopes.clone() }),
            (None, _) => self.refresh_token.clone().map(Grant::Refresh),
        }
    }

    fn has_expired(&self) -> bool {
        self.revoked.is_some() || self.expires_at.is_some_and(|end| end <= toolcrib_store::now())
    }

    fn is_due(&self) -> bool {
        self.revoked.is_some() || self.renew_at.is_some_and(|time| time <= toolcrib_store::now())
    }

    pub fn state(&self) -> SignInState {
        if self.has_expired() && self.renewal().is_none() { SignInState::Ended } else { SignInState::Active }
    }

    pub fn ended(&self, secret: &str) -> Error {
        let why = self.revoked.as_deref().unwrap_or("its token has expired, and the provider gave no way to renew it");
        let (subject, command) = match &self.server {
            Some((server, _)) => (server.as_str(), "upstream"),
            None => (secret, "secret"),
        };
        Error::new(ErrorCode::NeedsSignIn, format!("the sign-in of {subject} has ended: {why}"))
            .hint(format!("A person has to run: toolcrib {command} login {subject}"))
    }
}

impl Library {
    /// Held while a sign-in is changed, in any process, since a refresh token may be good only once.
    async fn lock_sign_in(&self, secret: &str) -> Result<File> {
        let folder = self.home().path().join("locks");
        std::fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        let path = folder.join(format!("{secret}.lock"));
        let lock = move || open_lock_file(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::at(&path));
        tokio::task::spawn_blocking(lock).await?
    }

    fn put_record(&self, secret: &str, sign_in: &SignIn) -> Result<()> {
        self.keep_secret(&record_name(secret), &serde_json::to_string(sign_in)?, None).map(drop)
    }

    /// The record goes first, since a lost refresh token cannot be had again.
    fn put_tokens(&self, secret: &str, mut sign_in: SignIn, tokens: Tokens, change: Option<&str>) -> Result<()> {
        let now = toolcrib_store::now();
        let lifetime = tokens.lifetime.map(|lifetime| lifetime.as_millis().min(1 << 50) as Millis);
        sign_in.expires_at = lifetime.map(|lifetime| now + lifetime);
        sign_in.renew_at = lifetime.map(|lifetime| now + lifetime - MARGIN.min(lifetime / 2));
        sign_in.previous_token =
            self.secret_values()?.value(secret)?.map(str::to_owned).filter(|old| *old != tokens.access);
        sign_in.refresh_token = tokens.refresh.or(sign_in.refresh_token);
        self.put_record(secret, &sign_in)?;
        self.keep_secret(secret, &tokens.access, change).map(drop)
    }

    pub async fn store_sign_in(&self, _: &Authority, secret: &str, sign_in: SignIn, tokens: Tokens) -> Result<()> {
        Permissions::check_secret_name(secret)?;
        let _lock = self.lock_sign_in(secret).await?;
        self.put_tokens(secret, sign_in, tokens, Some("signed in"))
    }

    /// Has the next sign-in ask for these scopes too. A person sees them at the provider before they are granted.
    pub async fn want_scopes(&self, secret: &str, scopes: Vec<String>) -> Result<()> {
        let _lock = self.lock_sign_in(secret).await?;
        let Some(mut sign_in) = self.secret_values()?.sign_in(secret)? else { return Ok(()) };
        let new: Vec<String> = scopes.into_iter().filter(|scope| !sign_in.scopes.contains(scope)).collect();
        sign_in.scopes.extend(new);
        self.put_record(secret, &sign_in)
    }

    /// Renews those of these secrets that are sign-ins and are about to expire.
    pub async fn renew_secrets(&self, secrets: impl IntoIterator<Item = &String>) -> Result<()> {
        for secret in secrets {
            if self.secret_values()?.sign_in(secret)?.is_some_and(|sign_in| sign_in.is_due()) {
                self.renew_secret(secret, None).await?;
            }
        }
        Ok(())
    }

    /// With `refused`, renews it if its value is still that token, which a server did not take.
    /// It runs to its end even if the call that waits for it is cancelled.
    pub async fn renew_secret(&self, secret: &str, refused: Option<String>) -> Result<()> {
        let (library, secret) = (self.clone(), secret.to_owned());
        tokio::spawn(async move { library.renew_locked(&secret, refused).await }).await?
    }

    async fn renew_locked(&self, secret: &str, refused: Option<String>) -> Result<()> {
        let _lock = self.lock_sign_in(secret).await?;
        let secrets = self.secret_values()?;
        let Some(mut sign_in) = secrets.sign_in(secret)? else { return Ok(()) };
        let is_refused = refused.is_some() && refused.as_deref() == secrets.value(secret)?;
        if !is_refused && !sign_in.is_due() {
            return Ok(());
        }
        let Some(grant) = sign_in.renewal() else {
            return if sign_in.has_expired() { Err(sign_in.ended(secret)) } else { Ok(()) };
        };
        // The client's own secret may have been changed since.
        let present =
            |name: &Option<String>| name.as_ref().and_then(|name| secrets.value(name).ok()?).map(str::to_owned);
        sign_in.client.secret = present(&sign_in.options.client_secret).or(sign_in.client.secret);
        sign_in.client.private_key = present(&sign_in.options.private_key).or(sign_in.client.private_key);
        match sign_in.client.request(grant).await {
            // A person may have set or removed the secret meanwhile.
            Ok(_) if self.secret_values()?.sign_in(secret)?.is_none() => Ok(()),
            Ok(tokens) => self.put_tokens(secret, sign_in, tokens, None),
            Err(toolcrib_oauth::Error::Revoked(why)) => {
                sign_in.revoked = Some(why);
                self.put_record(secret, &sign_in)?;
                Err(sign_in.ended(secret))
            }
            Err(toolcrib_oauth::Error::UnknownClient(why)) if is_refused || sign_in.has_expired() => {
                Err(SignIn { revoked: Some(why), ..sign_in }.ended(secret))
            }
            Err(error) if is_refused || sign_in.has_expired() => {
                Err(Error::new(ErrorCode::Unavailable, format!("the token in {secret} could not be renewed: {error}")))
            }
            // The token is still good, and the next use tries again.
            Err(_) => Ok(()),
        }
    }

    /// The sign-ins for an upstream server, each with its secret. It has one for each address.
    pub fn sign_ins_of(&self, server: &SkillName) -> Result<Vec<(String, SignIn)>> {
        let (secrets, mut found) = (self.secret_values()?, Vec::new());
        for secret in self.secret_index()?.keys().filter_map(|name| name.strip_suffix(RECORD_SUFFIX)) {
            let is_its = |sign_in: &SignIn| sign_in.server.as_ref().is_some_and(|(name, _)| name == server);
            found.extend(secrets.sign_in(secret)?.filter(is_its).map(|sign_in| (secret.to_owned(), sign_in)));
        }
        Ok(found)
    }

    pub fn sign_out_of(&self, person: &Authority, server: &SkillName) -> Result<()> {
        self.sign_ins_of(server)?.iter().try_for_each(|(secret, _)| self.remove_secret(person, secret))
    }
}
