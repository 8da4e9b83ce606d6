// Report: B X / B X; expected 2, got 1
|s:&str|"B XC XA XA YB YC YC ZA ZB Z".as_bytes().chunks(3).zip(1..).map(|(r,n)|s.contains(str::from_utf8(r).unwrap())as u32*n).sum::<u32>()
