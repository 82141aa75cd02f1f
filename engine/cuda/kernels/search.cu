// What lets a search go on without the host. Each sentence has beam rows, and a dead row has a total of minus infinity.

// A block for each sentence. Of the candidates that likeliest left in best, those with the highest totals that do not
// end become its rows, best first. Of equals, the first wins.
KERNEL(choose, double *totals, int *parents, int *pieces, double *candidates, In best, int beam, int width, int end) {
  int count = beam * width, first_row = blockIdx.x * beam;
  candidates += Index(blockIdx.x) * count, best += 2 * Index(blockIdx.x) * count;
  for (int i = threadIdx.x; i < count; i += THREADS) {
    double total = totals[first_row + i / width] + best[2 * i + 1];
    candidates[i] = total > LOWEST && best[2 * i] != end ? total : LOWEST;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += THREADS) {
    int rank = 0;
    for (int other = 0; other < count; other++)
      rank += candidates[other] > candidates[i] || (candidates[other] == candidates[i] && other < i);
    if (rank >= beam) continue;
    int row = first_row + rank;
    totals[row] = candidates[i], parents[row] = first_row + i / width, pieces[row] = best[2 * i];
  }
}

// A block for each sentence, and a thread for each place in its pasts, which are [rows, longest]. A row takes its
// parent's past, and then its own row of the cache. step is the length of the pasts, and the first of those rows.
KERNEL(inherit, int *pasts, int *spare, Ints parents, Ints step, int beam, int longest) {
  Index first_row = blockIdx.x * beam, end_row = first_row + beam;
  for (int k = threadIdx.x; k <= step[0]; k += THREADS) {
    for (Index row = first_row; row < end_row; row++)
      spare[row * longest + k] = k < step[0] ? pasts[Index(parents[row]) * longest + k] : step[1] + row;
    for (Index row = first_row; row < end_row; row++) pasts[row * longest + k] = spare[row * longest + k];
  }
}

// A thread for each element of x. The first row is an input, so that one graph serves every step.
KERNEL(set_rows, Out out, In x, Ints first, int count, int width) {
  Index i = thread_number();
  if (i < Index(count) * width) out[Index(*first) * width + i] = x[i];
}
