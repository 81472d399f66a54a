//! A person's OAuth sign-in, for an upstream server or for a tool's secret.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use toolcrib_format::{Digest, Limits, Permissions, Proposal, SkillName, UpstreamServer};
use toolcrib_library::{Authority, Error, ErrorCode, Library, Result, SignIn, SignInOptions};
use toolcrib_oauth::{Authorization, Client, Grant, Provider, Tokens};
use ts_rs::TS;

use crate::upstream::credentials::token_secret;
use crate::{NewUpstream, Upstreams};

/// How long a person has for the browser's part.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SignInTarget {
    /// Its name is enough for a server that was added or signed in to before.
    Server(NewUpstream),
    /// One of the found servers.
    Found {
        path: String,
        name: String,
        digest: Digest,
    },
    Secret(String),
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BegunSignIn {
    pub id: u32,
    /// What a person is to open. Null with client credentials.
    pub url: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SignedIn {
    /// The secret that holds the token.
    pub secret: String,
    /// Of a server that is not live with this sign-in yet.
    pub proposal: Option<Proposal>,
    pub warnings: Vec<String>,
}

struct Unfinished {
    secret: String,
    sign_in: SignIn,
    server: Option<NewUpstream>,
    tokens: JoinHandle<Result<(Client, Tokens)>>,
}

/// The sign-ins of this process that wait for a browser.
#[derive(Default)]
pub(crate) struct PendingSignIns {
    last_id: AtomicU32,
    unfinished: Mutex<HashMap<u32, Unfinished>>,
    /// Dropping one ends its wait.
    waits: Mutex<HashMap<u32, oneshot::Sender<()>>>,
}

pub struct SignIns {
    pub(crate) upstreams: Upstreams,
    pub(crate) pending: Arc<PendingSignIns>,
}

fn invalid(why: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, why)
}

async fn provider_in(options: &SignInOptions) -> Result<Provider> {
    Ok(match (&options.issuer, &options.authorize_url, &options.token_url) {
        (Some(issuer), None, None) => Provider::of_issuer(issuer).await?,
        (None, Some(authorize), Some(token)) => Provider::at(authorize, token).await?,
        (None, None, Some(token)) if options.client_credentials == Some(true) => Provider::at(token, token).await?,
        _ => {
            return Err(invalid("the provider is not named rightly")
                .hint("Give its issuer (--issuer), or else both its addresses (--authorize-url and --token-url)."));
        }
    })
}

impl SignIns {
    fn library(&self) -> &Library {
        self.upstreams.reviews.library()
    }

    fn address_of(&self, name: &SkillName, new: &NewUpstream) -> Result<String> {
        let live = || self.upstreams.upstream_of(name).ok()?.0.server.url;
        let earlier = self.library().sign_ins_of(name)?.into_iter().find_map(|(_, sign_in)| Some(sign_in.server?.1));
        new.url.clone().or_else(live).or(earlier).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("no server at an address is named {name}"))
                .hint("Give its address with --url.")
        })
    }

    /// The live server of this name, if it is at this address.
    fn live_at(&self, name: &SkillName, url: &str) -> Option<(UpstreamServer, Limits)> {
        let (live, limits) = self.upstreams.upstream_of(name).ok()?;
        (live.server.url.as_deref() == Some(url)).then_some((live.server, limits))
    }

    /// The provider that a server names when it is asked with no token. With no `headers`, the live server's are sent.
    async fn provider_of(
        &self,
        name: &SkillName,
        url: &str,
        headers: Option<BTreeMap<String, String>>,
    ) -> Result<Provider> {
        let mut headers = headers.or_else(|| Some(self.live_at(name, url)?.0.headers)).unwrap_or_default();
        headers.retain(|header, value| !value.contains("${") && !header.eq_ignore_ascii_case("authorization"));
        let server = UpstreamServer { url: Some(url.to_owned()), headers, ..Default::default() };
        let challenge = self.upstreams.challenge(&server).await?.map(|challenge| challenge.www_authenticate);
        let provider = Provider::of_server(url, challenge.as_deref()).await?;
        if provider.is_guessed && challenge.is_none() {
            return Err(invalid(&format!("{name} asks for no sign-in")).hint("Add it with `toolcrib upstream add`."));
        }
        Ok(provider)
    }

    /// The client that the options name. None if Toolcrib is to register itself.
    fn known_client(&self, provider: &Provider, options: &SignInOptions) -> Result<Option<Client>> {
        let value = |name: &Option<String>| self.library().named_secret(name.as_deref().unwrap_or_default());
        let metadata_url = options.client_metadata_url.clone().filter(|_| provider.takes_metadata_urls());
        let Some(id) = options.client_id.clone().or(metadata_url) else {
            let needs_id = options.client_secret.is_some()
                || options.private_key.is_some()
                || options.client_credentials == Some(true);
            return if needs_id {
                Err(invalid("the client's id is missing").hint("Give it with --client-id."))
            } else {
                Ok(None)
            };
        };
        let mut client = provider.client(id, value(&options.client_secret)?);
        client.private_key = value(&options.private_key)?;
        Ok(Some(client))
    }

    /// An option that is left out is as in the last sign-in.
    pub async fn begin(
        &self,
        person: &Authority,
        target: SignInTarget,
        mut options: SignInOptions,
    ) -> Result<BegunSignIn> {
        let for_server = |new: NewUpstream| -> Result<_> {
            let name = self.upstreams.described(new.clone())?.0;
            let url = self.address_of(&name, &new)?;
            Ok((token_secret(&name, &url), Some((name, url)), Some(new)))
        };
        let (secret, server, new) = match target {
            SignInTarget::Secret(secret) => {
                match self.library().secret_values()?.sign_in(&secret)?.and_then(|earlier| earlier.server) {
                    Some((name, url)) => {
                        for_server(NewUpstream { name: name.to_string(), url: Some(url), ..NewUpstream::default() })?
                    }
                    None => (secret, None, None),
                }
            }
            SignInTarget::Server(new) => for_server(new)?,
            SignInTarget::Found { path, name, digest } => {
                for_server(self.upstreams.adopt_found_server(person, &path, &name, &digest)?)?
            }
        };
        Permissions::check_secret_name(&secret)?;
        let earlier = self.library().secret_values()?.sign_in(&secret)?;
        let (names_client, names_scopes) = (options.client_id.is_some(), options.scopes.is_some());
        if let Some(earlier) = &earlier {
            options = options.over(&earlier.options);
        }
        let mut provider = match &server {
            Some((name, url)) => self.provider_of(name, url, new.as_ref().and_then(|new| new.headers.clone())).await?,
            None => provider_in(&options).await?,
        };
        if earlier.as_ref().is_some_and(|earlier| {
            !names_client && options.client_id.is_some() && earlier.client.issuer != provider.issuer()
        }) {
            return Err(invalid(&format!(
                "the provider is now {}, which did not issue the stored client",
                provider.issuer()
            ))
            .hint("Give a client of that provider with --client-id."));
        }
        let mut scopes = options.scopes.clone().unwrap_or_else(|| provider.scopes.clone());
        // A server that wanted more scopes is not to lose those that it had.
        for scope in earlier.iter().filter(|_| server.is_some() && !names_scopes).flat_map(|earlier| &earlier.scopes) {
            if !scopes.contains(scope) {
                scopes.push(scope.clone());
            }
        }

        let needs_offline =
            server.is_some() && provider.has_offline_scope() && options.client_credentials != Some(true);
        if needs_offline && !scopes.is_empty() && !scopes.iter().any(|scope| scope == "offline_access") {
            scopes.push("offline_access".to_owned());
        }

        let known = self.known_client(&provider, &options)?;
        let (mut client, url, browser) = match known {
            Some(client) if options.client_credentials == Some(true) => (client, None, None),
            known => {
                let browser = Authorization::listen(options.port).await?;
                let client = match known {
                    Some(client) => client,
                    None => provider.register(&browser.redirect_url, &scopes).await.map_err(|error| match provider
                        .is_guessed
                    {
                        true => Error::from(error).hint(
                            "The server names no OAuth provider. If it takes a key, add it with --secret or --header.",
                        ),
                        false => error.into(),
                    })?,
                };
                let url = browser.url(&provider, &client, &scopes, &options.parameters.clone().unwrap_or_default())?;
                (client, Some(url), Some(browser))
            }
        };
        let sign_in = SignIn::new(options, client.clone(), scopes.clone(), server);
        let (wait, cancelled) = oneshot::channel();
        let tokens = tokio::spawn(async move {
            let grant = match browser {
                None => Grant::ClientCredentials { scopes },
                Some(browser) => tokio::select! {
                    grant = browser.granted(&provider) => grant?,
                    _ = cancelled => return Err(Error::new(ErrorCode::WrongState, "the sign-in was cancelled")),
                    () = tokio::time::sleep(PATIENCE) => {
                        return Err(Error::new(ErrorCode::Unavailable, "nobody signed in within 10 minutes"));
                    }
                },
            };
            let tokens = client.first_request(grant).await?;
            Ok((client, tokens))
        });
        let id = self.pending.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        self.pending.waits.lock().insert(id, wait);
        self.pending.unfinished.lock().insert(id, Unfinished { secret, sign_in, server: new, tokens });
        Ok(BegunSignIn { id, url })
    }

    /// Waits for the browser and stores the token. Proposes a server's tools, unless it is live with this sign-in.
    pub async fn finish(&self, person: &Authority, id: u32) -> Result<SignedIn> {
        let unfinished = self.pending.unfinished.lock().remove(&id);
        let Unfinished { secret, mut sign_in, server, tokens } =
            unfinished.ok_or_else(|| Error::new(ErrorCode::WrongState, "the sign-in was cancelled, or has ended"))?;
        let tokens = tokens.await;
        self.cancel(id);
        let place = sign_in.server.clone();
        let (client, tokens) = tokens??;
        sign_in.client = client;
        let ends_in =
            tokens.lifetime.filter(|_| tokens.refresh.is_none() && sign_in.options.client_credentials != Some(true));
        let warnings = Vec::from_iter(ends_in.map(|time| {
            let minutes = time.as_secs().div_ceil(60);
            format!("This sign-in ends in {minutes} min, since the provider gave no refresh token. Many give one for the scope offline_access.")
        }));
        self.library().store_sign_in(person, &secret, sign_in, tokens).await?;
        let (Some(mut new), Some((name, url))) = (server, place) else {
            return Ok(SignedIn { secret, proposal: None, warnings });
        };
        if let Some((live, limits)) = self.live_at(&name, &url) {
            if live.secrets.contains(&secret) && new.headers.is_none() && new.timeout_s.is_none() {
                return Ok(SignedIn { secret, proposal: None, warnings });
            }
            new.headers.get_or_insert(live.headers);
            new.timeout_s.get_or_insert(limits.timeout_s);
        }
        let proposal =
            self.upstreams.add_upstream(person, NewUpstream { url: Some(url), secrets: None, ..new }).await?;
        Ok(SignedIn { secret, proposal: Some(proposal), warnings })
    }

    pub fn cancel(&self, id: u32) {
        self.pending.waits.lock().remove(&id);
        self.pending.unfinished.lock().remove(&id);
    }
}
