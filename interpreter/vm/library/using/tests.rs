use super::Field::{Double, Number, Single, Text};
use super::{Field, Pictures, format};

fn shown(style: Pictures, picture: &str, values: &[Field]) -> String {
    format(picture, values, style, false).unwrap()
}

/// Each expected text is what MBASIC 5.21 printed.
#[test]
fn microsoft_numbers() {
    for (picture, values, expected) in [
        ("#.## ", &[0.5, -0.5, 2.675][..], "0.50 -.50 2.68 "),
        (".##", &[0.999, -0.5], "%1.00%-.50"),
        ("##", &[-0.4, -12.0, 1e20], "-0%-12% 1E+20"),
        ("#.", &[0.0], "0."),
        ("##.########", &[1.0 / 3.0], " 0.33333300"),
        ("########.##", &[1_234_567.8], " 1234570.00"),
        ("####,.##", &[1234.5], "1,234.50"),
        ("####.##,", &[1234.5], "1234.50,"),
        ("#, #", &[1.0, 2.0], " 1 2"),
        ("$$###.## ", &[456.78, -5.0], " $456.78   -$5.00 "),
        ("**$##.##", &[2.34], "***$2.34"),
        ("+##.## ", &[2.5, -0.75], " +2.50  -0.75 "),
        ("##.##-", &[-68.75, 2.5], "68.75- 2.50 "),
        ("+#+", &[1.0], "+1+"),
        ("##.##^^^^", &[234.56, 0.0], " 2.35E+02 0.00E+00"),
        (".####^^^^-", &[-888_888.0], ".8889E+06-"),
        ("#.#^^^^", &[5.0, -5.0], "0.5E+01-.5E+01"),
        ("_!#_#", &[1.0], "!1#"),
        ("A=# B=# END", &[1.0], "A=1 B="),
    ] {
        let values: Vec<Field> = values.iter().map(|&x| Single(x)).collect();
        assert_eq!(shown(Pictures::Microsoft, picture, &values), expected);
    }
    let doubles = [Double(1234.5), Double(123_456_789.25)];
    assert_eq!(
        shown(Pictures::Microsoft, "##.##^^^^ $$###,###,###.##", &doubles),
        " 1.23D+03  $123,456,789.25"
    );
}

#[test]
fn string_fields() {
    let word: Vec<char> = "LOOK".chars().collect();
    let words = [Text(&word); 3];
    let picture = "!\\   \\&% %";
    assert_eq!(shown(Pictures::Microsoft, picture, &words), "LLOOK LOOK% %");
    assert_eq!(shown(Pictures::Trs80, picture, &words[1..]), "L\\   \\&LOO");
    assert_eq!(shown(Pictures::Dec, picture, &words), "LLOOK &% %\nL");
}

/// As BASIC-PLUS on RSTS/E and HP 2000F BASIC printed them.
#[test]
fn older_machines() {
    let values = [Number(1234.5), Number(1234.0), Number(123.456)];
    assert_eq!(
        shown(Pictures::Dec, "##.##^^^^ ## ##.#", &values),
        "12.35E 02 % 1234  % 123.456 "
    );
    let values = [Number(5.0), Number(-5.0), Number(1234.5)];
    assert_eq!(
        shown(Pictures::Image, "S3D,X,3DS,X,D.2DE", &values),
        "  +5   5- 1.23E+03"
    );
}

#[test]
fn faults_have_their_codes() {
    let code = |picture: &str, values: &[Field], style| {
        format(picture, values, style, true).unwrap_err().0.name()
    };
    assert_eq!(
        code("##", &[Text(&[])], Pictures::Microsoft),
        "type-mismatch"
    );
    assert_eq!(
        code("!", &[Number(1.0)], Pictures::Microsoft),
        "type-mismatch"
    );
    assert_eq!(code("+", &[Number(1.0)], Pictures::Microsoft), "format");
    assert_eq!(code(&"(".repeat(9999), &[], Pictures::Image), "format");
    let wide = "#".repeat(1 << 20);
    assert_eq!(code(&wide, &[Number(1.0); 9], Pictures::Dec), "format");
}
