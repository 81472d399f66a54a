//! The options that `upstream login` and `secret login` share.

use clap::Args;
use toolcrib_library::SignInOptions;

use super::exchange::variable;

#[derive(Args)]
pub struct SignInArguments {
    /// A scope to ask for
    #[arg(long)]
    scope: Vec<String>,
    /// A client that you registered with the provider; with none, Toolcrib registers itself
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// The name of the secret that holds that client's secret
    #[arg(long, value_name = "SECRET", requires = "client_id")]
    client_secret: Option<String>,
    /// The name of the secret that holds that client's private key, in PKCS #8 PEM
    #[arg(long, value_name = "SECRET", requires = "client_id", conflicts_with = "client_secret")]
    private_key: Option<String>,
    /// The address of a client ID metadata document, for a provider that takes one
    #[arg(long, value_name = "URL")]
    client_metadata_url: Option<String>,
    /// Sign in as the client itself, with no browser
    #[arg(long, requires = "client_id")]
    client_credentials: bool,
    /// The port in the redirect address, http://127.0.0.1:PORT/callback; by default a free one
    #[arg(long)]
    port: Option<u16>,
    /// A further parameter of the authorization request, such as access_type=offline
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    param: Vec<(String, String)>,
    /// Only print the address to open
    #[arg(long)]
    pub no_browser: bool,
}

impl SignInArguments {
    pub fn options(self) -> SignInOptions {
        let scopes: Vec<String> =
            self.scope.iter().flat_map(|text| text.split_whitespace()).map(str::to_owned).collect();
        SignInOptions {
            scopes: (!scopes.is_empty()).then_some(scopes),
            client_id: self.client_id,
            client_secret: self.client_secret,
            private_key: self.private_key,
            client_metadata_url: self.client_metadata_url,
            port: self.port,
            client_credentials: self.client_credentials.then_some(true),
            parameters: (!self.param.is_empty()).then(|| self.param.into_iter().collect()),
            ..SignInOptions::default()
        }
    }
}
