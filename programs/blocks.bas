OPTION EXTENDED
OPTION EXPLICIT
' Blocks: steer the falling pieces into full rows before the well fills up.

CONST ROWS = 20, COLS = 10           ' the well; a cell is two columns wide on the screen
CONST KINDS = 7, BAR = 1, EMPTY = 0, FLASH = KINDS + 1   ' what a cell can hold
CONST RATE = 60                      ' frames a second; the game counts its time in frames
CONST REST_FRAMES = 30, MAX_NUDGES = 12   ' a piece that has landed can still be moved
CONST ROWS_PER_LEVEL = 10, PREVIEWS = 3
CONST NEEDED_WIDTH = 54, NEEDED_HEIGHT = 24, LEFT_PANEL = 1, WELL_COL = 17, RIGHT_PANEL = 41
CONST BORDER = RGB(110, 120, 150), FAINT = RGB(80, 85, 105), GOLD = RGB(230, 170, 30)

TYPE spot: row, col: END TYPE
DIM SHARED shape(KINDS, 3, 4) AS spot   ' by kind, quarter turns and cell
DIM SHARED paint(FLASH), shade(FLASH), well(ROWS, COLS), queue(2 * KINDS), queued, held, may_hold
DIM SHARED kind, turns, corner AS spot   ' the falling piece, and the corner of its box
DIM SHARED score, best, rows_cleared, is_over, has_quit

IF SCREENWIDTH < NEEDED_WIDTH OR SCREENHEIGHT < NEEDED_HEIGHT THEN
  PRINT "Blocks needs"; NEEDED_WIDTH; "columns and"; NEEDED_HEIGHT; "rows."
  END 1
END IF
read_shapes
best = load_best()
CURSOR OFF
DO
  play_game
  IF score > best THEN best = score: save_best best
LOOP WHILE NOT has_quit ANDALSO goes_on("GAME OVER", "Enter plays again", CHR$(13))
END

' Each kind's colour, and its picture in a square box, row after row.
DATA 40, 200, 220, "....####........"
DATA 235, 200, 40, "####"
DATA 175, 90, 225, ".#.###..."
DATA 80, 200, 90, ".####...."
DATA 230, 70, 80, "##..##..."
DATA 70, 120, 240, "#..###..."
DATA 240, 140, 40, "..####..."

' Reads the pictures, and works out how each looks when its box is turned clockwise.
SUB read_shapes
  DIM red, green, blue, picture$, side, found, row, col
  FOR which = 1 TO KINDS
    READ red, green, blue, picture$
    paint(which) = RGB(red, green, blue): shade(which) = RGB(red \ 2, green \ 2, blue \ 2)
    side = SQR(LEN(picture$)): found = 0
    FOR cell = 1 TO 4
      found = INSTR(found + 1, picture$, "#")
      row = (found - 1) \ side: col = (found - 1) MOD side
      FOR turn = 0 TO 3
        shape(which, turn, cell).row = row: shape(which, turn, cell).col = col + (4 - side) \ 2
        SWAP row, col: col = side - 1 - col
      NEXT turn
    NEXT cell
  NEXT which
  paint(FLASH) = RGB(255, 255, 255): shade(FLASH) = RGB(200, 200, 200)
END SUB

SUB play_game
  ERASE well
  queued = 0: held = EMPTY: score = 0: rows_cleared = 0: is_over = FALSE
  DO
    enter next_kind(): may_hold = TRUE
    steer
    IF NOT is_over THEN settle: clear_rows
  LOOP UNTIL is_over
  draw
END SUB

FUNCTION level()
  RETURN rows_cleared \ ROWS_PER_LEVEL + 1
END FUNCTION

' Takes a kind from the queue. They join it seven at a time, shuffled, so none is long in coming.
FUNCTION next_kind()
  IF queued <= PREVIEWS THEN
    FOR which = 1 TO KINDS
      queue(queued + which) = which
      SWAP queue(queued + which), queue(queued + 1 + INT(RND * which))
    NEXT which
    queued = queued + KINDS
  END IF
  next_kind = queue(1): queued = queued - 1
  FOR place = 1 TO queued: queue(place) = queue(place + 1): NEXT place
END FUNCTION

' Starts a piece at the top. If there is no room for it, the game is over.
SUB enter(new_kind)
  kind = new_kind: turns = 0
  corner.row = 1 - shape(kind, 0, 1).row: corner.col = COLS \ 2 - 1
  IF NOT fits(0, 0, 0) THEN is_over = TRUE
END SUB

' Whether the piece would fit, so much further down, across and round. Above the well is air.
FUNCTION fits(down, across, spin)
  DIM part AS spot, row, col
  FOR cell = 1 TO 4
    part = shape(kind, (turns + spin) MOD 4, cell)
    row = corner.row + down + part.row: col = corner.col + across + part.col
    IF row > ROWS OR col < 1 OR col > COLS THEN RETURN FALSE
    IF row >= 1 ANDALSO well(row, col) <> EMPTY THEN RETURN FALSE
  NEXT cell
  RETURN TRUE
END FUNCTION

' Moves the piece if it fits there, and says whether it did.
FUNCTION moved(down, across, spin)
  IF NOT fits(down, across, spin) THEN RETURN FALSE
  corner.row = corner.row + down: corner.col = corner.col + across: turns = (turns + spin) MOD 4
  RETURN TRUE
END FUNCTION

' Turns the piece, stepping aside or up if that is what it takes. The bar may step twice as far.
FUNCTION turned(spin)
  IF moved(0, 0, spin) THEN RETURN TRUE
  FOR far = 1 TO 2
    IF moved(0, -far, spin) ORELSE moved(0, far, spin) ORELSE moved(-far, 0, spin) THEN RETURN TRUE
    IF kind <> BAR THEN EXIT FOR
  NEXT far
  RETURN FALSE
END FUNCTION

FUNCTION room_below()
  DO WHILE fits(room_below + 1, 0, 0): room_below = room_below + 1: LOOP
END FUNCTION

' Lets the piece fall and the player move it, a frame at a time, until it comes to rest.
SUB steer
  DIM frames_falling, frames_resting, nudges, nudged, depth
  DO UNTIL is_over OR frames_resting >= REST_FRAMES
    draw
    FRAME RATE
    nudged = FALSE
    SELECT CASE INKEY$
      CASE "LEFT", "h": nudged = moved(0, -1, 0)
      CASE "RIGHT", "l": nudged = moved(0, 1, 0)
      CASE "UP", "k", "x": nudged = turned(1)
      CASE "z": nudged = turned(-1)
      CASE "DOWN", "j": IF moved(1, 0, 0) THEN score = score + 1: frames_falling = 0
      CASE " "
        depth = room_below()
        corner.row = corner.row + depth: score = score + 2 * depth
        EXIT DO
      CASE "c": IF may_hold THEN hold: frames_resting = 0: nudges = 0
      CASE "p": draw_well: IF NOT goes_on("PAUSED", "p goes on", "p") THEN is_over = TRUE
      CASE "q": has_quit = TRUE: is_over = TRUE
    END SELECT
    IF nudged AND frames_resting > 0 AND nudges < MAX_NUDGES THEN frames_resting = 0: nudges = nudges + 1
    IF fits(1, 0, 0) THEN frames_falling = frames_falling + 1 ELSE frames_resting = frames_resting + 1
    ' A row takes 0.8 seconds on level 1, and a fifth less on each level after it.
    IF frames_falling >= RATE * 0.8 ^ level() ANDALSO moved(1, 0, 0) THEN frames_falling = 0
  LOOP
END SUB

' Puts the piece aside, and plays the one that was there, or else the next.
SUB hold
  SWAP kind, held
  IF kind = EMPTY THEN enter next_kind() ELSE enter kind
  may_hold = FALSE
END SUB

' Makes the piece part of the well. If it sticks out at the top, the game is over.
SUB settle
  DIM part AS spot, row
  FOR cell = 1 TO 4
    part = shape(kind, turns, cell): row = corner.row + part.row
    IF row < 1 THEN is_over = TRUE ELSE well(row, corner.col + part.col) = kind
  NEXT cell
  kind = EMPTY
END SUB

FUNCTION is_full(row)
  FOR col = 1 TO COLS
    IF well(row, col) = EMPTY THEN RETURN FALSE
  NEXT col
  RETURN TRUE
END FUNCTION

' Lights up the full rows from the middle outward, and then lets the rest fall into their place.
SUB clear_rows
  DIM full_rows(4), count
  FOR row = 1 TO ROWS
    IF is_full(row) THEN count = count + 1: full_rows(count) = row
  NEXT row
  IF count = 0 THEN EXIT SUB
  FOR col = COLS \ 2 TO 1 STEP -1
    FOR i = 1 TO count: well(full_rows(i), col) = FLASH: well(full_rows(i), COLS + 1 - col) = FLASH: NEXT i
    draw
    SLEEP 0.05
  NEXT col
  FOR i = 1 TO count
    FOR row = full_rows(i) TO 1 STEP -1   ' row 0 is always empty
      FOR col = 1 TO COLS: well(row, col) = well(row - 1, col): NEXT col
    NEXT row
  NEXT i
  score = score + 50 * count * (count + 1) * level()
  rows_cleared = rows_cleared + count
END SUB

' Shows a notice over the well until the player presses `wanted$`, which gives true, or q.
FUNCTION goes_on(title$, hint$, wanted$)
  DIM key$
  COLOR
  FOR row = 9 TO 15: print_at row, WELL_COL + 1, SPACE$(2 * COLS): NEXT row
  print_at 12, WELL_COL + 1 + COLS - LEN(hint$) \ 2, hint$
  print_at 14, WELL_COL + COLS - 2, "q quits"
  COLOR GOLD: print_at 10, WELL_COL + 1 + COLS - LEN(title$) \ 2, title$
  CLEAR KEYS
  DO: key$ = INKEY$(-1): LOOP UNTIL key$ = wanted$ OR key$ = "q"
  has_quit = (key$ = "q")
  RETURN NOT has_quit
END FUNCTION

SUB draw
  COLOR: CLS
  draw_well
  draw_box "HOLD", 1, LEFT_PANEL, 4, 12
  IF held <> EMPTY THEN draw_piece held, 0, 3, LEFT_PANEL + 3, NOT may_hold
  draw_box "NEXT", 1, RIGHT_PANEL, 3 * PREVIEWS + 1, 12
  FOR place = 1 TO PREVIEWS: draw_piece queue(place), 0, 3 * place, RIGHT_PANEL + 3, FALSE: NEXT place
  draw_figure "SCORE", 8, score
  draw_figure "BEST", 12, MAX(best, score)
  draw_figure "LEVEL", 16, level()
  draw_figure "ROWS", 20, rows_cleared
  draw_key 14, "← →", "move": draw_key 15, "↑ z", "turn": draw_key 16, "↓", "down"
  draw_key 17, "space", "drop": draw_key 18, "c", "hold"
  draw_key 20, "p", "pause": draw_key 21, "q", "quit"
  IF kind = EMPTY THEN EXIT SUB
  draw_piece kind, turns, corner.row + room_below() + 1, WELL_COL + 2 * corner.col - 1, TRUE
  draw_piece kind, turns, corner.row + 1, WELL_COL + 2 * corner.col - 1, FALSE
END SUB

SUB draw_well
  draw_box "B L O C K S", 1, WELL_COL, ROWS, 2 * COLS
  FOR row = 1 TO ROWS
    CURSOR row + 1, WELL_COL + 1
    FOR col = 1 TO COLS: draw_cell well(row, col), FALSE: NEXT col
  NEXT row
END SUB

' Draws one cell at the cursor. A ghost shows where a piece would land.
SUB draw_cell(content, is_ghost)
  IF content = EMPTY THEN
    COLOR FAINT, -1: PRINT " ·";
  ELSEIF is_ghost THEN
    COLOR paint(content), -1: PRINT "░░";
  ELSE
    COLOR shade(content), paint(content): PRINT "[]";
  END IF
END SUB

' Draws a piece, with the corner of its box at a place on the screen.
SUB draw_piece(which, turn, row, col, is_ghost)
  DIM part AS spot
  FOR cell = 1 TO 4
    part = shape(which, turn, cell)
    CURSOR row + part.row, col + 2 * part.col
    IF row + part.row > 1 THEN draw_cell which, is_ghost
  NEXT cell
END SUB

SUB draw_box(title$, row, col, height, wide)
  COLOR BORDER, -1
  print_at row, col, "╭" + STRING$(wide, "─") + "╮"
  FOR i = 1 TO height: print_at row + i, col, "│" + SPACE$(wide) + "│": NEXT i
  print_at row + height + 1, col, "╰" + STRING$(wide, "─") + "╯"
  COLOR GOLD: print_at row, col + (wide - LEN(title$)) \ 2, " " + title$ + " "
END SUB

SUB draw_figure(title$, row, figure)
  draw_box title$, row, LEFT_PANEL, 1, 12
  COLOR: CURSOR row + 1, LEFT_PANEL + 2: PRINT USING "##,###,###"; figure;
END SUB

SUB draw_key(row, key$, action$)
  COLOR GOLD, -1: print_at row, RIGHT_PANEL + 1, key$
  COLOR: print_at row, RIGHT_PANEL + 8, action$
END SUB

SUB print_at(row, col, text$)
  CURSOR row, col: PRINT text$;
END SUB

' The best score so far. With no file, or a bad one, it is 0.
FUNCTION load_best()
  ON ERROR GOTO done
  OPEN "best" FOR INPUT AS #1: INPUT #1, load_best
done:
  ON ERROR GOTO 0: CLOSE
END FUNCTION

SUB save_best(points)
  ON ERROR GOTO failed
  OPEN "best" FOR OUTPUT AS #1: PRINT #1, points: CLOSE #1
  ON ERROR GOTO 0: EXIT SUB
failed:
  ON ERROR GOTO 0: COLOR: print_at ROWS + 3, 1, "The best score was not saved: " + ERR$
END SUB
