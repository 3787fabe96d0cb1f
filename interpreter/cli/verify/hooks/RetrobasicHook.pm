# Gives a Perl port the listing's random numbers, and skips its sleeps. PERL5OPT loads it.
package RetrobasicHook;

my $path = $ENV{RETROBASIC_RND};
open my $file, '<', $path or die "$path: $!";
my @numbers = map { 0 + $_ } <$file>;
close $file;
open my $log, '>>', "$path.taken" or die "$path.taken: $!";
my $taken = 0;
my @libraries = grep { index($ENV{PERL5LIB}, $_) < 0 } @INC;

sub take {
    my $depth = 0;
    $depth++ while (caller $depth)[0] eq __PACKAGE__;
    my (undef, $source, $line) = caller $depth;
    # Perl's own modules draw too, as File::Temp does for its names.
    return CORE::rand if grep { index($source, "$_/") == 0 } @libraries;
    syswrite $log, $source =~ s{.*[/\\]}{}r . ":$line\n";
    return $numbers[$taken++ % @numbers];
}

*CORE::GLOBAL::rand  = sub : prototype(;$) { take() * ($_[0] || 1) };
*CORE::GLOBAL::sleep = sub : prototype(;$) { $_[0] };
$List::Util::RAND = \&take;

# Loaded now, so that a port imports the sleeps that do nothing.
if (eval { require Time::HiRes }) {
    local $SIG{__WARN__} = sub { };
    *{"Time::HiRes::$_"} = sub : prototype(;@) { $_[0] } for qw(sleep usleep nanosleep);
}

# Term::ReadLine would talk to the terminal, and not to stdin and stdout.
$ENV{PERL_RL} = 'Stub o=0';
INIT {
    if (my $new = defined &Term::ReadLine::Stub::new && \&Term::ReadLine::Stub::new) {
        local $^W = 0;
        *Term::ReadLine::Stub::new = sub { $new->($_[0], $_[1], \*STDIN, \*STDOUT) };
    }
}

# What a port printed before it hung shows where it hung.
$| = 1;
