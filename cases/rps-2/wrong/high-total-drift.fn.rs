// Report: wrong answer
// Needs size.
|s|str::bytes(s).fold(5,|a,b|a-(499961866-a/1200000>>b)%(a%6+35)+28)/6