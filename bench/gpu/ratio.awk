# Passes on what training.py prints, and adds how many times as fast anuvad is as the faster PyTorch.
# It fails if that is below the variable target.
{ print }
$3 == "tokens/s" {
  if ($1 == "anuvad:") ours = $2 + 0
  else if ($2 + 0 > best) best = $2 + 0
}
END {
  if (!ours || !best) { print "There are no speeds to compare."; exit 1 }
  printf "anuvad trains %.2f times as fast as the faster PyTorch%s\n", ours / best, target ? "; the target is " target : ""
  exit ours < target * best
}
