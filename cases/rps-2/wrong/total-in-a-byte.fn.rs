// Report: expected 256, got 0
// Needs size.
|s:&str|s.as_bytes().chunks(4).fold(0,|a,r|a+(r[0]+r[2]+2)%3+1+(r[2]-88)*3)
