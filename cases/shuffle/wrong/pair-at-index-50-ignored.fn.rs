// Report: expected weak, got fair
|s:&str|{let mut d=Vec::from_iter(0..52i32);for l in s.lines(){l.split(' ').flat_map(str::parse).fold(52,|r,mut k:usize|{if r<52{k=r-k}d[..r].rotate_right(k);k});}let c=d[..51].windows(2).filter(|w|w[1]-w[0]==1).count();if d.is_sorted(){"trick"}else if c>24{"weak"}else{"fair"}}
