# The compiler flags that find R's and the linked packages' headers.
linked <- trimws(strsplit(read.dcf("DESCRIPTION", "LinkingTo"), ",")[[1]])
folders <- vapply(linked, function(x) system.file("include", package = x), "")
cat(paste("-isystem", shQuote(c(R.home("include"), folders))))
