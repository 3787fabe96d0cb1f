//! The report as JUnit XML, which CI systems and graders read: one test case for each port.

use language::diagnostic::printable;

use super::{Results, text};

pub fn report(results: &Results) -> String {
    let (listing, about) = (escaped(results.listing()), escaped(&text::listing(results)));
    let property = |name, value: &str| format!(r#"<property name="{name}" value="{value}"/>"#);
    let mut cases = String::new();
    for verdict in &results.verdicts {
        let (name, message) = (escaped(&verdict.name), escaped(&text::headline(verdict)));
        let mut properties = property("score", &verdict.score.to_string());
        properties.extend(verdict.mark.map(|it| property("mark", text::mark(it))));
        let failure = |message, text| format!(r#"<failure message="{message}">{text}</failure>"#);
        let outcome = match results.outcome(verdict) {
            "error" => format!(r#"<error message="{message}"/>"#),
            "fail" => failure(&*message, escaped(&text::port(results, verdict))),
            "unproven" => failure("Unproven: the plays cover too little.", about.clone()),
            _ => String::new(),
        };
        cases += &format!(r#"    <testcase classname="{listing}" name="{name}">"#);
        cases += &format!("<properties>{properties}</properties>{outcome}</testcase>\n");
    }
    let (tests, errors) = (results.verdicts.len(), results.count("error"));
    let failures = tests - errors - results.count("pass");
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
