autocmd BufRead,BufNewFile *.kfs setlocal filetype=kf commentstring=//\ %s
