"""Words and sentences as strings: spelling, stems and BLEU."""
