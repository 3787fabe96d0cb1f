//! What each builtin means. The resolver has checked its arguments against its row in the table.

use language::dialects::builtin::Builtin;
use language::dialects::rules::Disk;
use language::source::code_page;
use language::syntax::literal::{number_prefix, whole_number};

use super::event::{Effect, Event};
use super::library::open_files::LINE_PRINTER;
use super::library::screen::Pen;
use super::library::{binary, clock};
use super::real::Real;
use super::state::Vm;
use super::step::{Cause, Step, fault, tell};
use crate::compile::code::Operand;

impl<N: Real> Vm<N> {
    /// The match has no catch-all, so a builtin with no meaning does not compile. Each arm stores
    /// its result, if it has one.
    #[rustfmt::skip]
    pub fn builtin(&mut self, builtin: Builtin, to: Operand, args: &[Operand]) -> Step {
        use Builtin::*;
        // The first argument, if it is a number.
        let x = args.first().map_or(0.0, |&first| self.number(first));
        let slot = to.slot();
        // These are macros so that their argument may use `self` too.
        macro_rules! number { ($value:expr) => {{ let value = $value; self.set_number(to.reg(), value) }} }
        macro_rules! text { ($value:expr) => {{ let value = $value; self.set_string(slot, &value) }} }
        macro_rules! done { ($work:expr) => {{ $work; Ok(()) }} }
        match builtin {
            // Numbers. `libm` gives the same digits on every platform.
            Abs => number!(x.abs()),
            Atn => number!(libm::atan(x)),
            Cos => number!(libm::cos(x)),
            Cot => number!(1.0 / libm::tan(x)),
            Exp => number!(libm::exp(x)),
            Fix => number!(x.trunc()),
            Int => number!(Real::floor(x)),
            Log | Log10 if x <= 0.0 => self.bad_argument("LOG needs a number above 0", x),
            Log => number!(libm::log(x)),
            Log10 => number!(libm::log10(x)),
            Max => number!(x.max(self.number(args[1]))),
            Min => number!(x.min(self.number(args[1]))),
            Round => number!(self.round(x, args.get(1).copied())),
            Sgn => number!(f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))),
            Sin => number!(libm::sin(x)),
            Sqr if x < 0.0 => self.bad_argument("SQR needs a number that is not negative", x),
            Sqr => number!(x.sqrt()),
            Tan => number!(libm::tan(x)),
            Pi => number!(std::f64::consts::PI),
            True | False | ToInteger | ToLong | ToSingle | ToDouble => fault(Cause::Syntax, "the resolver replaces this"),
            Overflow => number!(f64::INFINITY),
            SevenDigits => number!(format!("{x:.6e}").parse().unwrap_or(x)),
            Near => number!(self.truth(self.digits(args[0]) == self.digits(args[1]))),
            Rnd => number!(self.devices.random.rnd(args.first().map(|_| x), &self.rules)?),
            Randomize => done!(self.devices.random.randomize(args.first().map(|_| x))),
            AskForSeed => self.ask_for_seed(),

            // Strings.
            Asc => number!(self.first_code(args[0])?),
            Chr | PcChr => self.set_text(slot, &[self.character(args[0])?]),
            PcAsc => number!(self.first_code(args[0]).map(|_| code_page::code(self.text(args[0])[0]))?.into()),
            Digits => text!(self.digits(args[0])),
            Hex => text!(format!("{:X}", self.unsigned(args[0])?)),
            Fit => self.fit(slot, args),
            Oct => text!(format!("{:o}", self.unsigned(args[0])?)),
            Instr if args.len() == 3 => number!(self.find(args[1], args[2], self.start(args[0])?)),
            Pos if args.len() == 3 => number!(self.find(args[0], args[1], self.start(args[2])?)),
            Pos if args.len() == 1 => number!(self.position_in_line()?),
            Instr | Pos => number!(self.find(args[0], args[1], 0)),
            IsNumber => number!(f64::from(whole_number(&self.string(args[0])).is_some())),
            Lcase if self.rules.running.ascii_case => text!(self.string(args[0]).to_ascii_lowercase()),
            Ucase if self.rules.running.ascii_case => text!(self.string(args[0]).to_ascii_uppercase()),
            Lcase => text!(self.string(args[0]).to_lowercase()),
            Ucase => text!(self.string(args[0]).to_uppercase()),
            Left => self.substring(slot, args[0], 0, self.count(args[1], "a length")?),
            Mid => self.mid(slot, args),
            Right => self.right(slot, args[0], self.count(args[1], "a length")?),
            Segment => self.segment(slot, args),
            Slice => self.slice(slot, args[0], &args[1..]),
            Splice => self.splice(slot, args),
            Overwrite => self.overwrite(slot, args),
            Len => number!(self.text(args[0]).len() as f64),
            Ltrim => text!(self.string(args[0]).trim_start_matches(' ').to_owned()),
            TuneAt => text!(self.string(args[0])),
            Rtrim => text!(self.string(args[0]).trim_end_matches(' ').to_owned()),
            Num => text!(self.signed(args[0]) + " "),
            Str => text!(self.signed(args[0])),
            Repeat | Spaces => self.repeat(slot, args[0], args.get(1).copied()),
            Val => number!(number_prefix(&self.string(args[0]), &self.rules).0),
            Written => text!(self.written(args[0])),

            // Printing.
            Lin => self.feed_lines(x),
            Spc => self.space(args[0]),
            Tab => self.tab(args[0]),
            PcWidth if !matches!(args[0], Operand::Text(_)) => self.set_console_size(args),
            Width | PcWidth => self.set_width(args),
            LinePrinter => number!(LINE_PRINTER),
            PrinterColumn => number!((self.devices.line_printer.column + 1) as f64),
            TraceOn | TraceOff => done!(self.devices.prints_line_numbers = builtin == TraceOn),

            // Arrays and DATA.
            Erase => done!(self.erase(args[0].array())),
            Empty => self.empty(args[0].array()),
            LowerBound => number!(self.dimension(args)?.lowest as f64),
            UpperBound => number!(self.dimension(args)?.highest() as f64),
            Pack => self.pack(slot, args[0].array()),
            Unpack => self.unpack(args[0].array(), args[1]),
            DatumType => number!(self.datum_type()),
            Determinant => number!(self.devices.library.determinant),
            InputCount => number!(self.devices.library.input_count as f64),
            MatAdd => self.mat_add(args, 1.0),
            MatSubtract => self.mat_add(args, -1.0),
            MatCopy => self.mat_scale(args[0], 1.0, args[1]),
            MatScale => self.mat_scale(args[0], self.number(args[1]), args[2]),
            MatIdentity => self.mat_fill(args, |row, column| f64::from(row == column)),
            MatOnes => self.mat_fill(args, |_, _| 1.0),
            MatZeros => self.mat_zeros(args),
            MatInverse => self.mat_inverse(args),
            MatMultiply => self.mat_multiply(args),
            MatTranspose => self.mat_transpose(args),
            MatInput => self.mat_input(args),
            MatRead => self.mat_read(args),
            MatPrint | MatPrintPacked => self.mat_print(args[0].array(), builtin == MatPrint),

            // Control and errors.
            Assert => self.assert(args),
            Chain => self.ask_to_chain(args),
            ErrorCode => number!(self.traps.number.into()),
            ErrorLine => number!(self.traps.line.into()),
            ErrorText => text!(self.traps.message.clone()),
            Raise => self.raise_numbered(args[0]),
            Pop => done!(self.pop_gosub()?),

            // The machine that is not there.
            Free => number!(self.memory.free() as f64),
            Peek => number!(self.peek_byte(args[0])?.into()),
            Poke => self.poke_byte(args[0], args[1]),
            HardwareFunction | HardwareCommand | Address => self.needs_hardware(),
            In => number!(self.empty_port().into()),
            Out => done!(self.empty_port()),
            Monitor => self.call_routine(self.word(args[0])?),
            Wait => self.wait_for_bits(self.word(args[0])?, self.byte(args[1])?, args.get(2).map_or(Ok(0), |&flipped| self.byte(flipped))?),
            PassTime => self.pass_time(x, self.number(args[1]) != 0.0),
            Slot => self.choose_slot(self.ranged(args[0], "a slot", 0, 7)?),
            Ignored => Ok(()),

            // Time.
            Clk => number!(self.date(false)? % clock::SECONDS_A_DAY / 3600.0),
            Time => number!((self.date(false)? % clock::SECONDS_A_DAY).floor()),
            Tim => number!(clock::tim(self.date(false)?)[self.ranged(args[0], "the argument of TIM", 0, 4)?].into()),
            DateText => text!(clock::date_text(self.date(true)?)),
            TimeText => text!(clock::time_text(self.date(true)?)),
            Timer => number!(self.clock()?),
            PcTimer => number!(self.date(true)? % clock::SECONDS_A_DAY),
            Jiffies => number!((self.pet_clock()? * 60.0).floor()),
            JiffyText => text!(clock::time_text(self.pet_clock()?).replace(':', "")),
            SetJiffies => self.set_pet_clock(args[0]),
            EnterLimit => done!(self.devices.library.stopwatch = Some((x.max(0.0), self.clock()?))),
            EnterTime => number!(self.time_taken()?),
            Frame => self.frame(x),
            PcSleep => tell(Event::Effect(Effect::SleepUntilKey(self.whole(x).max(0.0)))),
            Sleep => tell(Event::Effect(Effect::Sleep(x.max(0.0)))),

            // The screen and the keyboard.
            Beep => tell(Event::Effect(Effect::Bell)),
            DiscardKeys => tell(Event::Effect(Effect::DiscardKeys)),
            Inkey => text!(self.inkey(x)?),
            KeyDown => number!(self.key_down(args[0])?),
            InputText => text!(self.input_text(args[0], args.get(1).copied())?),
            Cls => self.clear_screen(),
            PcCls => self.pc_cls(args.first().copied()),
            ViewRows | ViewAll => self.view_print(args),
            Background => self.set_pen(Pen { background: self.colour(args[1])?, ..self.devices.pen }),
            Color => self.color(args),
            PcColor => self.pc_color(args),
            ReverseOn | ReverseOff | Flash => self.set_video_mode(builtin != ReverseOff, builtin == Flash),
            Rgb => number!(self.rgb(args)?),
            Cursor => self.move_cursor(Some(x), Some(self.number(args[1]))),
            Vtab => self.vtab(self.ranged(args[0], "the row of VTAB", 1, 24)?),
            Htab => self.htab(self.byte(args[0])?.into()),
            PcLocate => self.pc_locate(args),
            PcScreen => self.pc_screen(args),
            KeyTrap => number!(self.key_trap()),
            PcCharacter => number!(self.pc_character(args)?),
            PrintAt => self.print_at(args[0]),
            CursorOn | CursorOff => self.show_cursor(builtin == CursorOn),
            CursorRow => number!(self.open_screen().map(|()| self.cursor_row())?),
            PixelOn | PixelOff => self.set_pixel(args, builtin == PixelOn),
            Point => number!(self.point(args)?),
            ScreenHeight => number!(self.size()?.0 as f64),
            ScreenWidth => number!(self.size()?.1 as f64),

            // Pixels.
            Pset => self.pset(args),
            PixelAt => number!(self.pixel_at(args)?),
            DrawLine => self.draw_line(args),
            DrawBox => self.draw_box(args),
            DrawSprite => self.draw_sprite(args),

            // The Apple II's blocks and paddles.
            Graphics | TextMode => self.choose_graphics(builtin == Graphics),
            PlotColour => self.set_plot_colour(args[0]),
            Plot => self.plot_blocks([args[0]; 2], [args[1]; 2]),
            Hlin => self.plot_blocks([args[0], args[1]], [args[2]; 2]),
            Vlin => self.plot_blocks([args[2]; 2], [args[0], args[1]]),
            BlockColour => number!(self.block_colour(args)?.into()),
            Paddle => number!(self.paddle(self.byte(args[0])?.into())?.into()),

            // Commodore's devices.
            OpenDevice => self.open_device(args),
            GetFromDevice => self.get_from_device(x, &args[1..]),
            Redirect => self.redirect_output(x),
            DeviceStatus => number!(self.device_status()?.into()),

            // Sound.
            Sound => self.sound(x, self.number(args[1])),
            PcSound => self.pc_sound(x, self.number(args[1])),
            Play | PcPlay => self.play(args[0], builtin == PcPlay),

            // The user.
            Arg => text!(self.argument(args[0])?),
            ArgCount => number!(self.devices.settings.arguments.len().saturating_sub(1) as f64),
            UserId => number!(self.user()?.1.into()),
            UserName => text!(self.user()?.0),

            // Files.
            Open => self.open(args),
            CloseFile if args.is_empty() => self.close_all(),
            CloseFile if self.rules.running.disk == Disk::Commodore => self.close_device(x),
            CloseFile => self.close(x),
            Eof => self.devices.files.is_at_end(x).map(|holds| self.set_truth(to.reg(), holds)),
            Files => self.list_files(args.first().copied()),
            Kill => self.kill(args[0]),
            Rename => self.rename(args[0], args[1]),
            Lock => self.lock(Some(args[0])),
            Unlock => self.lock(None),
            Save => self.save_listing(args[0]),

            // Files of records.
            Field => self.field(args),
            GetRecord | PutRecord => self.transfer_record(x, args.get(1).map(|&record| self.number(record)), builtin == PutRecord),
            Loc => number!(self.devices.files.location(x)? as f64),
            Lof => number!(self.devices.files.length(x, if self.rules.running.long_files { 1 } else { self.sector() })? as f64),
            Lset | Rset => self.justify(args[0], &args[1..], builtin == Rset),
            Mkl => self.set_bytes(slot, &(self.long(x)? as i32).to_le_bytes()),
            MksIeee => self.set_bytes(slot, &(x as f32).to_le_bytes()),
            MkdIeee => self.set_bytes(slot, &x.to_le_bytes()),
            Cvl => number!(i32::from_le_bytes(self.first_bytes(args[0])?).into()),
            CvsIeee => number!(f32::from_le_bytes(self.first_bytes(args[0])?).into()),
            CvdIeee => number!(f64::from_le_bytes(self.first_bytes(args[0])?)),
            GetBytes => self.get_bytes(slot, args),
            PutBytes => self.put_bytes(args),
            FreeFile => number!(self.free_file()?),
            Seek => self.seek(x, args[1]),
            NextPosition => number!(self.next_position(x)? as f64),
            Mki => self.set_bytes(slot, &(self.integer(x)? as i16).to_le_bytes()),
            Mks => self.set_bytes(slot, &binary::of_float((x as f32).into(), 4)?),
            Mkd => self.set_bytes(slot, &binary::of_float(x, 8)?),
            Cvi => number!(i16::from_le_bytes(self.first_bytes(args[0])?).into()),
            Cvs => number!(binary::float::<4>(self.first_bytes(args[0])?)),
            Cvd => number!(binary::float::<8>(self.first_bytes(args[0])?)),
        }
    }

    pub fn bad_argument<T>(&self, rule: &str, value: f64) -> Step<T> {
        fault(
            Cause::Argument,
            format!("{rule}, not {}", self.shown(value)),
        )
    }
}
