(set-info :status sat)
(set-logic QF_BV)
(assert
  true)
(check-sat)
