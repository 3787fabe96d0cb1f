OPTION EXTENDED
' The best score of a game, and who made it. Any game may INCLUDE "champion.bas".

TYPE Champion
  name$
  score
END TYPE

' With no file, or a bad one, the score is 0.
SUB load_champion(best AS Champion)
  best.name$ = "": best.score = 0
  ON ERROR GOTO done
  OPEN "champion" FOR INPUT AS #1
  INPUT #1, best.name$, best.score
done:
  ON ERROR GOTO 0
  CLOSE #1
END SUB

' Gives why it could not be saved, or "". A better score from another game that is running stays.
FUNCTION save_champion$(best AS Champion)
  DIM saved AS Champion
  ON ERROR GOTO failed
  LOCK "champion"
  load_champion saved
  IF best.score > saved.score THEN
    ON ERROR GOTO failed
    OPEN "champion" FOR OUTPUT AS #1
    WRITE #1, best.name$, best.score
    CLOSE #1
  END IF
  ON ERROR GOTO 0
  UNLOCK
  RETURN ""
failed:
  ON ERROR GOTO 0
  UNLOCK
  RETURN ERR$
END FUNCTION
