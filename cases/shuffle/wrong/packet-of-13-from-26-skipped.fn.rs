// Report: wrong answer
|s:&str|{let mut d=Vec::from_iter(0..52i32);for l in s.lines(){l.split(' ').flat_map(str::parse).fold(52,|r,mut k:usize|{if r<52{k=r-k}if r!=26||k!=13{d[..r].rotate_right(k)}k});}let c=d.windows(2).filter(|w|w[1]-w[0]==1).count();if c>50{"trick"}else if c>24{"weak"}else{"fair"}}
