//! The report as JUnit XML, which CI systems and graders read: one test case for each port.

use language::diagnostic::printable;

use super::results::Results;
use super::text;

pub fn report(results: &Results) -> String {
    let (listing, about) = (escaped(results.listing()), escaped(&text::listing(results)));
    let (mut cases, mut failures, mut errors) = (String::new(), 0, 0);
    for verdict in &results.verdicts {
        let name = escaped(&verdict.name);
        let message = escaped(&text::headline(verdict));
        cases += &format!("    <testcase classname=\"{listing}\" name=\"{name}\">");
        cases += &format!(
            "<properties><property name=\"score\" value=\"{}\"/>",
            verdict.score
        );
        cases.extend(
            verdict
                .mark
                .map(|mark| format!("<property name=\"mark\" value=\"{}\"/>", text::mark(mark))),
        );
        cases += "</properties>";
        if verdict.error.is_some() {
            errors += 1;
            cases += &format!("<error message=\"{message}\"/>");
        } else if !verdict.agrees() {
            failures += 1;
            let details = escaped(&text::port(results, verdict));
            cases += &format!("<failure message=\"{message}\">{details}</failure>");
        } else if !results.reached_enough() {
            failures += 1;
            cases += &format!(
                "<failure message=\"Unproven: the plays cover too little.\">{about}</failure>"
            );
        }
        cases += "</testcase>\n";
    }
    let tests = results.verdicts.len();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>
<testsuites>
  <testsuite name=\"{listing}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">
{cases}    <system-out>{about}</system-out>
  </testsuite>
</testsuites>
"
    )
}

/// XML has no way at all to write most control characters, or U+FFFE and U+FFFF.
fn escaped(text: &str) -> String {
    let rows: Vec<String> = text.split('\n').map(printable).collect();
    rows.join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
