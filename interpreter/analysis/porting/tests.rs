use language::detect;
use language::source::Source;

use super::porting_notes;

/// `|` ends a line, and the lines are numbered in tens.
fn codes(lines: &str) -> Vec<&'static str> {
    let numbered = lines
        .split('|')
        .zip(1..)
        .map(|(line, n)| format!("{n}0 {line}\n"));
    let source = Source::decode("a.bas", numbered.collect::<String>().as_bytes());
    let notes = porting_notes(&detect::parse(source.unwrap(), None));
    notes.iter().map(|note| note.code.name()).collect()
}

/// A code, a listing that has that trap, and one that is harmless.
const TWINS: &str = r#"for-runs-once
  INPUT N|FOR I=1 TO N:NEXT
  INPUT N:IF N<1 THEN 10|FOR I=1 TO N:NEXT
for-runs-once
  FOR I=1 TO 9:FOR J=I+1 TO 9:NEXT J,I
  FOR I=1 TO 8:FOR J=I+1 TO 9:NEXT J,I
for-runs-once
  INPUT N|FOR I=N+1 TO N:NEXT
  INPUT N|FOR I=N-1 TO N+1:NEXT
counter-after-loop
  GOSUB 20:PRINT I:END|FOR I=1 TO 3:NEXT:RETURN
  FOR I=1 TO 3:NEXT:GOSUB 20:FOR I=1 TO 2:GOSUB 20:PRINT I:NEXT:END|RETURN
fractional-step
  FOR X=0 TO 1 STEP .1:NEXT
  FOR X=0 TO 1 STEP .25:NEXT
rnd-zero
  PRINT RND(1);RND(0)
  PRINT RND(1)
int-floors
  PRINT INT(RND(1)*6-3)
  G=G+INT(RND(1)*6)|PRINT INT(G/2):GOTO 10
int-floors
  DEF FNA(X)=INT(X/2)|PRINT FNA(-3)
  DEF FNA(X)=INT(X/2)|PRINT FNA(3)
int-floors
  X=1:GOSUB 20:PRINT INT(X/2):END|X=X-4:RETURN
  X=-1:GOSUB 20:X=3:GOSUB 20:PRINT INT(X/2):END|RETURN
int-floors
  INPUT N:IF 3=INT(N) THEN 10
  INPUT N:IF N<>INT(N) THEN 10
number-as-truth
  INPUT N:IF N THEN PRINT
  INPUT N:F=N>1:IF F THEN PRINT
number-as-truth
  F=1:IF NOT F THEN PRINT
  F=-1:IF NOT F THEN PRINT
truth-as-number
  INPUT A:S=S-(A>1)
  INPUT A:IF (A>1) AND (A<5) THEN S=1
truth-as-number
  INPUT A:F=A>1:PRINT 5*F
  INPUT A:F=A>1:IF F=0 THEN PRINT
both-sides
  INPUT U:IF U=0 OR RND(1)>.2 THEN PRINT
  INPUT U:IF RND(1)>.2 OR U=0 THEN PRINT
both-sides
  INPUT I:IF I<9 AND A(I)=0 THEN PRINT
  FOR I=1 TO 9:IF I<9 AND A(I)=0 THEN PRINT|NEXT
two-spellings
  SPEED=1:PRINT SPACE
  SPEED=1:PRINT SPEED
carries-over
  S=0|S=S+1:PRINT S|INPUT "AGAIN";A$:IF A$="Y" THEN 20
  S=0|S=S+1:PRINT S|INPUT "AGAIN";A$:IF A$="Y" THEN 10
carries-over
  INPUT G:N=N+1|PRINT "LET'S PLAY AGAIN":GOTO 10
  INPUT G:N=N+1|PRINT "TRY AGAIN":GOTO 10
carries-over
  PRINT B(1):B(1)=1|INPUT "AGAIN";A$:GOTO 10
  FOR I=1 TO 3:B(I)=0:NEXT:PRINT B(1):B(1)=1|INPUT "AGAIN";A$:GOTO 10
"#;

#[test]
fn each_trap_is_listed_and_its_harmless_twin_is_not() {
    for rows in Vec::from_iter(TWINS.lines()).chunks(3) {
        assert_eq!(codes(rows[1]), [rows[0]], "{}", rows[1]);
        assert_eq!(codes(rows[2]), [""; 0], "{}", rows[2]);
    }
}
