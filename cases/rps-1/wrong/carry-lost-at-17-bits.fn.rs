// Report: wrong answer
// Needs size.
|s:&str|s.as_bytes().chunks(4).fold(0,|a,r|{let n=(1+(r[2]-r[0]+2)%3*3+r[2]-88)as u32;if n==1{a&!131071|a+1&131071}else{a+n}})
