//! The options of `curl` that it has here, and the request that they describe. Any other option ends the call.

use std::path::Path;

use base64::prelude::*;
use clap::{CommandFactory, FromArgMatches, Parser};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use toolcrib_format::CallError;

use super::{Failure, form, path};
use crate::capabilities::files::file_error;
use crate::host::Host;
use crate::net::Request;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const DATA_OPTIONS: [&str; 5] = ["data", "data_binary", "data_raw", "data_urlencode", "json"];

#[derive(Parser)]
#[command(name = "curl", no_binary_name = true, args_override_self = true, disable_help_flag = true)]
pub(super) struct Options {
    #[arg(required_unless_present = "url")]
    address: Option<String>,
    #[arg(long, conflicts_with = "address")]
    url: Option<String>,
    #[arg(short = 'X', long)]
    pub request: Option<String>,
    #[arg(short = 'H', long)]
    header: Vec<String>,
    #[arg(short, long, alias = "data-ascii", allow_hyphen_values = true)]
    data: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    data_binary: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    data_raw: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    data_urlencode: Vec<String>,
    #[arg(long, allow_hyphen_values = true)]
    json: Vec<String>,
    #[arg(short = 'F', long, conflicts_with_all = DATA_OPTIONS)]
    form: Vec<String>,
    #[arg(long, conflicts_with_all = DATA_OPTIONS)]
    form_string: Vec<String>,
    #[arg(short = 'T', long, allow_hyphen_values = true, conflicts_with_all = DATA_OPTIONS)]
    upload_file: Option<String>,
    #[arg(short = 'G', long)]
    get: bool,
    #[arg(short = 'I', long)]
    pub head: bool,
    #[arg(short, long)]
    globoff: bool,
    #[arg(short = 'L', long)]
    pub location: bool,
    #[arg(long, default_value_t = 50)]
    pub max_redirs: u32,
    #[arg(short, long)]
    pub fail: bool,
    #[arg(long)]
    pub fail_with_body: bool,
    #[arg(short, long, allow_hyphen_values = true)]
    pub output: Option<String>,
    #[arg(short = 'O', long)]
    pub remote_name: bool,
    #[arg(long)]
    pub create_dirs: bool,
    #[arg(short, long)]
    pub include: bool,
    #[arg(short = 'D', long, allow_hyphen_values = true)]
    pub dump_header: Option<String>,
    #[arg(short, long)]
    user: Option<String>,
    #[arg(long)]
    oauth2_bearer: Option<String>,
    #[arg(short = 'A', long)]
    user_agent: Option<String>,
    #[arg(short = 'e', long)]
    referer: Option<String>,
    #[arg(short = 'b', long)]
    cookie: Option<String>,
    #[arg(short, long)]
    range: Option<String>,
    #[arg(short, long)]
    max_time: Option<f64>,
    /// The host has no separate limit for connecting, and the tool's own covers it.
    #[arg(long)]
    connect_timeout: Option<f64>,
    #[arg(long, default_value_t = 0)]
    pub retry: u32,
    #[arg(long)]
    pub retry_delay: Option<u64>,
    #[arg(long)]
    pub retry_max_time: Option<u64>,
    #[arg(long)]
    pub retry_connrefused: bool,
    #[arg(long)]
    pub retry_all_errors: bool,
    #[arg(short, long, allow_hyphen_values = true)]
    pub write_out: Option<String>,
    #[arg(short, long)]
    pub silent: bool,
    #[arg(short = 'S', long)]
    pub show_error: bool,
    /// There is no progress meter and no trace, and bodies come decompressed.
    #[arg(short, long, short_aliases = ['#', 'N'])]
    #[arg(aliases = ["no-progress-meter", "progress-bar", "no-buffer", "compressed", "http1.1", "basic"])]
    verbose: bool,
    /// Each value of a data or form option with that option's name, in the order given.
    #[arg(skip)]
    parts: Vec<(&'static str, String)>,
}

/// Where a command reads its files and its standard input.
pub(super) struct Input<'a> {
    pub host: &'a Host,
    pub cwd: &'a Path,
    pub stdin: &'a [u8],
}

impl Input<'_> {
    pub fn read(&self, file: &str) -> Result<Vec<u8>, CallError> {
        match file {
            "-" => Ok(self.stdin.to_vec()),
            _ => self.host.disk.read(&path(self.host, self.cwd, file)).map_err(file_error(file)),
        }
    }

    fn data(&self, option: &str, value: &str) -> Result<Vec<u8>, CallError> {
        Ok(match (option, value.strip_prefix('@')) {
            ("data_urlencode", _) => {
                let (name, content) = match value.find('=').or(value.find('@')).map(|at| value.split_at(at)) {
                    Some((name, rest)) if rest.starts_with('@') => (name, self.read(&rest[1..])?),
                    Some((name, rest)) => (name, rest[1..].into()),
                    None => ("", value.into()),
                };
                let encoded = percent_encode(&content, RESERVED).to_string().replace("%20", "+");
                if name.is_empty() { encoded } else { format!("{name}={encoded}") }.into()
            }
            ("data", Some(file)) => self.read(file)?.into_iter().filter(|byte| !b"\r\n".contains(byte)).collect(),
            ("data_binary" | "json", Some(file)) => self.read(file)?,
            _ => value.into(),
        })
    }
}

impl Options {
    pub fn read(args: &[String]) -> Result<Self, Failure> {
        let unsupported = |error: clap::Error| {
            let said = error.to_string();
            Failure::Unsupported(said.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
        };
        let matches = Self::command().try_get_matches_from(args).map_err(unsupported)?;
        let mut parts = Vec::new();
        for option in DATA_OPTIONS.into_iter().chain(["form", "form_string"]) {
            let values = matches.get_many::<String>(option).into_iter().flatten();
            parts.extend(
                matches
                    .indices_of(option)
                    .into_iter()
                    .flatten()
                    .zip(values)
                    .map(|(at, value)| (at, option, value.clone())),
            );
        }
        parts.sort();
        let parts = parts.into_iter().map(|(_, option, value)| (option, value)).collect();
        Ok(Self { parts, ..Self::from_arg_matches(&matches).map_err(unsupported)? })
    }

    fn address(&self) -> Result<String, Failure> {
        let given = self.address.as_ref().or(self.url.as_ref()).cloned().unwrap_or_default();
        let mut url = if given.contains("://") { given } else { format!("http://{given}") };
        let after_host = url.splitn(4, '/').nth(3).unwrap_or_default();
        if !self.globoff && after_host.replace("[]", "").contains(['[', '{']) {
            return Err(Failure::Unsupported("ranges and lists in an address; to send brackets, add -g".to_owned()));
        }
        if let Some(file) = self.upload_file.as_ref().filter(|_| url.ends_with('/') || url.matches('/').count() == 2) {
            url = format!("{}/{}", url.trim_end_matches('/'), file.rsplit('/').next().unwrap_or(file));
        }
        Ok(url)
    }

    /// Those of `-H`. One with no value takes a header away, and is given as None.
    fn headers(&self, input: &Input) -> Result<Vec<(String, Option<String>)>, CallError> {
        let mut headers = Vec::new();
        for given in &self.header {
            let text = given.strip_prefix('@').map_or(Ok(given.clone().into_bytes()), |file| input.read(file))?;
            for line in String::from_utf8_lossy(&text).lines() {
                let (name, value) = match (line.split_once(':'), line.strip_suffix(';')) {
                    (Some((name, value)), _) => (name, Some(value.trim()).filter(|value| !value.is_empty())),
                    (None, Some(name)) => (name, Some("")),
                    (None, None) => continue,
                };
                headers.push((name.trim().to_lowercase(), value.map(str::to_owned)));
            }
        }
        Ok(headers)
    }

    pub fn to_request(&self, input: &Input) -> Result<Request, Failure> {
        let mut url = self.address()?;
        let is_form = !self.form.is_empty() || !self.form_string.is_empty();
        let (mut body, mut content_type) = (Vec::new(), None);
        if is_form {
            let (bytes, kind) = form::multipart(&self.parts, input)?;
            (body, content_type) = (bytes, Some(kind));
        } else if let Some(file) = &self.upload_file {
            body = input.read(file)?;
        } else {
            for (at, (option, value)) in self.parts.iter().enumerate() {
                body.extend((at > 0 && *option != "json").then_some(b'&'));
                body.extend(input.data(option, value)?);
            }
            let kind = if self.json.is_empty() { "application/x-www-form-urlencoded" } else { "application/json" };
            content_type = (!self.parts.is_empty() && !self.get).then(|| kind.to_owned());
        }
        if self.get && !body.is_empty() {
            url = format!(
                "{url}{}{}",
                if url.contains('?') { '&' } else { '?' },
                String::from_utf8_lossy(&std::mem::take(&mut body))
            );
        }
        if self.cookie.as_ref().is_some_and(|cookie| !cookie.contains('=')) {
            return Err(Failure::Unsupported("a file of cookies".to_owned()));
        }
        let method = match &self.request {
            Some(method) => method,
            None if self.head => "HEAD",
            None if self.upload_file.is_some() => "PUT",
            None if content_type.is_some() => "POST",
            None => "GET",
        };
        let basic = self.user.as_ref().map(|user| format!("Basic {}", BASE64_STANDARD.encode(user)));
        let defaults = [
            ("content-type", content_type),
            ("accept", (!self.json.is_empty()).then(|| "application/json".to_owned())),
            ("user-agent", self.user_agent.clone()),
            ("authorization", basic.or(self.oauth2_bearer.as_ref().map(|token| format!("Bearer {token}")))),
            ("referer", self.referer.clone()),
            ("cookie", self.cookie.clone()),
            ("range", self.range.as_ref().map(|range| format!("bytes={range}"))),
        ];
        let mut headers = self.headers(input)?;
        for (name, value) in defaults {
            match headers.iter_mut().find(|(own, _)| own == name) {
                // A form's type is of no use without its boundary.
                Some((_, Some(own))) if is_form && name == "content-type" => {
                    *own += value.as_ref().and_then(|kind| kind.find(';').map(|at| &kind[at..])).unwrap_or_default();
                }
                Some(_) => {}
                None => headers.push((name.to_owned(), value)),
            }
        }
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        let timeout_s = self.max_time.filter(|seconds| *seconds > 0.0);
        Ok(Request { method: method.to_uppercase(), url, headers, body, timeout_s, follow_redirects: false })
    }
}
