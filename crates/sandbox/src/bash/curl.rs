//! `curl`, with its common options, through the host's rules for HTTP.

use std::path::Path;

use base64::prelude::*;
use clap::Parser;
use toolcrib_format::{CallError, Places, codes};
use toolcrib_shell::protocol::CommandExit;

use crate::capabilities::files::file_error;
use crate::capabilities::http;
use crate::failed;
use crate::host::Host;
use crate::net::Request;

#[derive(Parser)]
#[command(name = "curl", no_binary_name = true, args_override_self = true)]
struct Options {
    url: String,
    #[arg(short = 'X', long)]
    request: Option<String>,
    #[arg(short = 'H', long)]
    header: Vec<String>,
    #[arg(short, long, alias = "data-binary", allow_hyphen_values = true)]
    data: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    data_raw: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    data_urlencode: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    json: Option<String>,
    #[arg(short = 'G', long)]
    get: bool,
    #[arg(short = 'L', long)]
    location: bool,
    #[arg(short, long, alias = "fail-with-body")]
    fail: bool,
    #[arg(short, long)]
    output: Option<String>,
    #[arg(short, long)]
    user: Option<String>,
    #[arg(short = 'A', long)]
    user_agent: Option<String>,
    #[arg(short, long, alias = "connect-timeout")]
    max_time: Option<f64>,
    #[arg(short, long)]
    write_out: Option<String>,
    /// There is no progress meter, errors are always shown, and bodies come decompressed.
    #[arg(short, long, short_alias = 'S', aliases = ["show-error", "compressed"])]
    silent: bool,
}

fn request(host: &Host, options: &Options, cwd: &Path, stdin: &[u8]) -> Result<Request, CallError> {
    let load = |data: &String| match data.strip_prefix('@') {
        Some("-") => Ok(stdin.to_vec()),
        Some(file) => host.disk.read(&path(cwd, file)).map_err(file_error(file)),
        None => Ok(data.clone().into_bytes()),
    };
    let encoded = |data: &String| {
        let (name, value) =
            data.split_once('=').map_or((String::new(), data.as_str()), |(name, value)| (format!("{name}="), value));
        (name + &url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>()).into_bytes()
    };
    let mut parts = options.data.iter().chain(&options.json).map(load).collect::<Result<Vec<_>, _>>()?;
    parts.extend(
        options.data_raw.iter().map(|data| data.clone().into_bytes()).chain(options.data_urlencode.iter().map(encoded)),
    );
    let (mut url, mut body) = (options.url.clone(), parts.join(&b'&'));
    if options.get && !body.is_empty() {
        url = format!(
            "{url}{}{}",
            if url.contains('?') { '&' } else { '?' },
            String::from_utf8_lossy(&std::mem::take(&mut body))
        );
    }
    let posts = !options.get && !parts.is_empty();
    let written = options.header.iter().filter_map(|header| header.split_once(':'));
    let mut headers: Vec<_> =
        written.map(|(name, value)| (name.trim().to_lowercase(), value.trim().to_owned())).collect();
    let kind = if options.json.is_some() { "application/json" } else { "application/x-www-form-urlencoded" };
    let defaults = [
        ("content-type", posts.then(|| kind.to_owned())),
        ("user-agent", options.user_agent.clone()),
        ("authorization", options.user.as_ref().map(|user| format!("Basic {}", BASE64_STANDARD.encode(user)))),
    ];
    for (name, value) in defaults {
        let unset = headers.iter().all(|(own, _)| own != name);
        headers.extend(value.filter(|_| unset).map(|value| (name.to_owned(), value)));
    }
    let method = options
        .request
        .as_ref()
        .map(|method| method.to_uppercase())
        .unwrap_or(if posts { "POST" } else { "GET" }.to_owned());
    Ok(Request { method, url, headers, body, timeout_s: options.max_time, follow_redirects: options.location })
}

/// Answers with how the command ended, and what it prints.
pub(super) async fn run(
    host: &Host,
    args: &[String],
    cwd: &Path,
    stdin: &[u8],
) -> Result<(CommandExit, Vec<u8>), CallError> {
    let options =
        Options::try_parse_from(args).map_err(|error| failed(error.to_string().lines().next().unwrap_or_default()))?;
    let response = http::send(host, request(host, &options, cwd, stdin)?).await?;
    if options.fail && response.status >= 400 {
        let stderr = format!("curl: (22) the server answered {}\n", response.status);
        return Ok((CommandExit { status: 22, stderr, ends_script: false }, Vec::new()));
    }
    let mut printed = match options.output.as_deref() {
        None | Some("-") => response.body,
        Some("/dev/null") => Vec::new(),
        Some(file) => {
            host.disk.write(&path(cwd, file), &response.body, false).map_err(file_error(file)).map(|()| Vec::new())?
        }
    };
    let format = options.write_out.unwrap_or_default().replace("\\n", "\n");
    printed.extend(
        format.replace("%{http_code}", &response.status.to_string()).replace("%{url_effective}", &response.url).bytes(),
    );
    Ok((CommandExit::default(), printed))
}

fn path(cwd: &Path, file: &str) -> String {
    Places::normalize(&cwd.join(file).to_string_lossy())
}

/// The status that curl gives for a timeout or a failed connection.
pub(super) fn status(error: &CallError) -> i32 {
    if error.code == codes::TIMEOUT { 28 } else { 7 }
}
