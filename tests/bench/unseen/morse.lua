-- Morse practice: send groups of letters, time them, and copy them back
local floor, sub, byte, char = math.floor, string.sub, string.byte, string.char
local m = {".-", "-...", "-.-.", "-..", ".", "..-.", "--.", "....", "..", ".---",
           "-.-", ".-..", "--", "-.", "---", ".--.", "--.-", ".-.", "...", "-",
           "..-", "...-", ".--", "-..-", "-.--", "--.."}
local s, ok, ck = 88, 0, 0
for n = 1, 13000 do
  local p = ""
  for i = 1, 29 do
    if i % 6 == 0 then
      p = p .. " "
    else
      s = s * 171; s = s % 30269
      p = p .. char(65 + floor(s * 26 / 30269))
    end
  end
  local k = ""
  for i = 1, #p do
    local c = sub(p, i, i)
    if c == " " then k = k .. "/" else k = k .. m[byte(c) - 64] .. " " end
  end
  local r, l, t = "", "", 0
  for i = 1, #k do
    local c = sub(k, i, i)
    if c == "." then t = t + 2; l = l .. c
    elseif c == "-" then t = t + 4; l = l .. c
    elseif c == "/" then t = t + 4; r = r .. " "
    else
      local found = 27
      for j = 1, 26 do
        if m[j] == l then found = j; break end
      end
      r = r .. char(found + 64); l = ""; t = t + 2
    end
  end
  if r == p then ok = ok + 1 end
  ck = ck * 5 + t; ck = ck % 99991
end
print(ok, ck)
