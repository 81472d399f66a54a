//! `date`, as GNU's reads and writes dates. It runs in the host, which has the rules of the time zones.

use std::path::Path;

use clap::Parser;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use toolcrib_shell::protocol::CommandExit;

use crate::host::Host;

#[derive(Parser)]
#[command(name = "date", no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct Options {
    format: Option<String>,
    #[arg(short, long, allow_hyphen_values = true)]
    date: Option<String>,
    #[arg(short, long)]
    reference: Option<String>,
    #[arg(short, long, alias = "universal")]
    utc: bool,
    #[arg(short = 'R', long, aliases = ["rfc-2822", "rfc-822"])]
    rfc_email: bool,
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "date")]
    iso_8601: Option<String>,
    #[arg(long)]
    rfc_3339: Option<String>,
}

impl Options {
    fn layout(&self) -> Result<&str, String> {
        Ok(match (self.format.as_deref(), self.iso_8601.as_deref(), self.rfc_3339.as_deref()) {
            (Some(format), ..) => format.strip_prefix('+').ok_or("a tool cannot set the clock")?,
            (_, Some("date"), _) | (.., Some("date")) => "%F",
            (_, Some("hours"), _) => "%FT%H%:z",
            (_, Some("minutes"), _) => "%FT%H:%M%:z",
            (_, Some("seconds"), _) => "%FT%T%:z",
            (_, Some("ns"), _) => "%FT%T,%N%:z",
            (.., Some("seconds")) => "%F %T%:z",
            (.., Some("ns")) => "%F %T.%N%:z",
            (_, Some(other), _) | (.., Some(other)) => return Err(format!("{other:?} is not a precision")),
            _ if self.rfc_email => "%a, %d %b %Y %T %z",
            _ => "%a %b %e %T %Z %Y",
        })
    }
}

fn zone_named(name: &str) -> Result<TimeZone, String> {
    let name = name.trim_start_matches(':');
    TimeZone::get(if name.is_empty() { "UTC" } else { name }).or_else(|_| TimeZone::posix(name)).map_err(|_| format!("{name:?} is not a time zone"))
}

/// Answers with how the command ended and what it prints, or with what it lacks. Options that another system's `date`
/// has are only an error, since scripts try them first.
pub(super) fn run(host: &Host, args: &[String], cwd: &Path, zone: Option<&str>) -> Result<(CommandExit, Vec<u8>), String> {
    let failed = |why: String| Ok((CommandExit { status: 1, stderr: format!("date: {why}\n"), ends_script: false }, Vec::new()));
    // The value of `-I` is optional, and has no `=` before it.
    let spelt_out = |word: &String| match word.strip_prefix("-I").or(word.strip_prefix("-uI")) {
        Some(rest) => [word.starts_with("-u").then(|| "-u".to_owned()), Some(format!("--iso-8601={}", if rest.is_empty() { "date" } else { rest }))],
        None => [None, Some(word.clone())],
    };
    let options = match Options::try_parse_from(args.iter().flat_map(spelt_out).flatten()) {
        Ok(options) => options,
        Err(_) if args.iter().any(|word| word.starts_with("-v") || word.starts_with("-j")) => return failed("invalid option".to_owned()),
        Err(error) => return Err(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()),
    };
    let zone = if options.utc { TimeZone::UTC } else { zone_named(zone.unwrap_or("UTC"))? };
    let now = host.job.fixed_clock.map_or(Ok(Timestamp::now()), |clock| Timestamp::from_second(clock.epoch_seconds as i64));
    let now = now.map_err(|error| error.to_string())?.to_zoned_datetime(zone.clone());
    let moment: Option<ZonedDateTime> = match (&options.date, &options.reference) {
        (Some(text), _) => parse_datetime::parse_datetime_at_date(now, text).ok().and_then(|parsed| parsed.into_zoned()),
        (_, Some(file)) => {
            let found = host.disk.stat(&host.places.expand(&super::files::text(&cwd.join(file)))).ok();
            let modified = found.map(|found| found.modified.unwrap_or(std::time::UNIX_EPOCH + crate::disk::Stat::UNDATED));
            modified.and_then(|time| Timestamp::try_from(time).ok()).map(|time| time.to_zoned_datetime(zone.clone()))
        }
        (None, None) => Some(now),
    };
    let Some(moment) = moment.map(|moment| moment.with_time_zone(zone)) else {
        return failed(format!("invalid date '{}'", options.date.or(options.reference).unwrap_or_default()));
    };
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    let text = BrokenDownTime::from(&moment).to_string_with_config(&config, options.layout()?).map_err(|error| error.to_string())?;
    Ok((CommandExit::default(), (text + "\n").into_bytes()))
}
