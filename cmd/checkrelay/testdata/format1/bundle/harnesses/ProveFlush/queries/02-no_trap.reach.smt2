(set-info :status sat)
(set-logic QF_UFLIA)
(declare-const v0 Int) ; "pending@3"
(assert (<= 0 v0 8))
(declare-const v1 Int) ; "taken@5"
(assert (<= 0 v1 8))
(declare-const v2 Int) ; "sent@1"
(assert
 (let ((t2 (+ v0 (* (- 1) v1)))
       (t6 (<= v2 (- 1))))
 (let ((t3 (<= t2 (- 1)))
       (t7 (not t6)))
 (let ((t4 (not t3)))
 (let ((t8 (and t4 t7)))
  t8)))))
(check-sat)
