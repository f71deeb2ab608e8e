# Missing labels and unequal weights in a lazy table. The engine takes the sums
# that sample-labelling.R and sample-certify.R take of a data frame.

# The source of a hull: its labelled rows, weighed against their chances.
with_labelled_rows <- function(source, by_group) {
  if (!is.null(source$chance)) {
    source$copies <- if (has_frequencies(by_group[[1]])) "w"
    source$weight <- paste(source$weight %||% "1", "/ q")
  }
  source$sizes <- group_sizes(lapply(by_group, labelled_only), function(own) {
    case_weights(own) / (own$extra$labelled_prob %||% 1)
  })
  source
}

# Where rows without a label are to be dropped. The engine counts each score as
# for a hull, with the labelled rows as its positives.
check_even_table <- function(source, by_group) {
  lacking <- vapply(by_group, function(own) any(own$unlabelled), NA)
  if (!is.null(source$chance) || !any(lacking)) {
    return(invisible())
  }
  source$where$positive <- source$where$has_label
  source$where$has_label <- NULL
  if (!has_frequencies(by_group[[1]])) {
    source$weight <- NULL
  }
  marked <- lapply(by_group, function(own) {
    replace(own, "is_positive", list(!own$unlabelled))
  })
  source$sizes <- group_sizes(marked, function(own) {
    if (has_weights(source)) case_weights(own) else own$rows
  })
  for (name in names(source$scores)) {
    counted <- count_scores(source$scores[[name]], source, "higher")
    for (own in counted[lacking]) {
      bins <- own$stretches %||% own$bins
      cases <- list(unlabelled = rep(c(FALSE, TRUE), each = nrow(bins)))
      check_even_by_score(cases, rep(bins$low, 2), name, c(bins$pos, bins$neg))
    }
  }
}

# Each weighted hull gets what weighing_of() gives that of a data frame. That
# takes a query for each group. Many groups share one query, and its edges.
with_weighings <- function(hulls, source, score, by_group, counted, scales) {
  weighted <- which(vapply(hulls, is_weighted, NA))
  batches <- if (length(weighted) > 20) list(weighted) else as.list(weighted)
  most <- max(max_rows() %/% length(hulls) - 1, 1)
  if (by_group[[1]]$direction == "lower") {
    score <- paste("0 -", score)
  }
  for (batch in batches) {
    bins <- lapply(counted[batch], function(x) x$stretches %||% x$bins)
    edges <- sort(unique(unlist(lapply(bins, cpp_span_edges))))
    kept <- min(length(edges), most, if (length(batch) > 1) 256)
    edges <- edges[round(seq(1, length(edges), length.out = kept))]
    complete <- !vapply(by_group, function(own) is.null(own$chances), NA)
    spans <- count_spans(source, score, edges, any(complete[batch]))
    for (i in batch) {
      own <- spans[[i]][order(-spans[[i]]$low), ]
      weights <- own[c("lightest", "heaviest", "tp", "fp")] * scales[[i]]
      weights[c("tp", "fp")] <- signif(weights[c("tp", "fp")], 8)
      equal <- min(own$lightest) == max(own$heaviest) && is.null(source$copies)
      flags <- list(complete = complete[[i]], equal = equal)
      hulls[[i]]$weighing <- c(own[c("low", "high")], weights, flags)
    }
  }
  hulls
}

# For each group, the spans of weighing.h between the `edges`. If `complete`,
# they hold the rows without a label too.
count_spans <- function(source, score, edges, complete) {
  db <- source$db
  labelled <- sql_case(source$where$has_label %||% "1 = 1", "1", "0")
  if (complete) {
    source$where$has_label <- NULL
  }
  each <- if (is.null(source$copies)) source$weight else "1 / q"
  source$from <- sql_scored_rows(source, score, e = each, l = labelled)
  cell <- sql_search(sql_double(edges, db), c(0, seq_along(edges)))
  # As a share of all weight, so that no product overflows.
  share <- paste("w /", sql_double(sum(source$sizes$weight), db))
  mean_of <- function(class) {
    weight <- paste(class, "*", share)
    sprintf("COALESCE(SUM(%1$s * e) / NULLIF(SUM(%1$s), 0), 0)", weight)
  }
  means <- c(tp = mean_of("p"), fp = mean_of("(l - p)"))
  totals <- c(lightest = "MIN(e)", heaviest = "MAX(e)", means)
  query <- sql_by_cell(source, cell, c("w", "e", "l"), totals)
  split_by_group(fetch_counts(source, query), source)
}
