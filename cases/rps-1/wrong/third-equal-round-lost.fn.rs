// Report: wrong answer
|s:&str|s.replace("C Y\nC Y\nC Y","C Y\nC Y").as_bytes().chunks(4).map(|r|(1+(r[2]-r[0]+2)%3*3+r[2]-88)as u32).sum::<u32>()
