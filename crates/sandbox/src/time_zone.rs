//! The host's time zone, by a name that every runtime knows.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// A machine may have its zone's rules without their name. Then it is a zone that agrees with them, week by week, for
/// two years either way.
fn name_of(zone: &TimeZone) -> Option<String> {
    if let Some(name) = zone.iana_name() {
        return Some(name.to_owned());
    }
    let now = Timestamp::now();
    let weeks = || (-104..=104).filter_map(|week| now.checked_add(SignedDuration::from_hours(week * 168)).ok());
    let agrees = |other: TimeZone| weeks().all(|at| other.to_offset(at) == zone.to_offset(at));
    let names = ["UTC".to_owned()].into_iter().chain(jiff::tz::db().available().map(|name| name.to_string()));
    names.into_iter().find(|name| TimeZone::get(name).is_ok_and(agrees))
}

/// The zone that the library's variables name as `TZ`, or else the machine's.
pub(crate) fn local(variables: &[(String, String)]) -> String {
    static SYSTEM: LazyLock<String> = LazyLock::new(|| name_of(&TimeZone::system()).unwrap_or_else(|| "UTC".to_owned()));
    let set = variables.iter().find(|(name, zone)| name == "TZ" && TimeZone::get(zone).is_ok());
    set.map_or(&*SYSTEM, |(_, zone)| zone).clone()
}
