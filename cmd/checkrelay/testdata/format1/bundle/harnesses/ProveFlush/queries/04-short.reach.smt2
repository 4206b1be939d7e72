(set-info :status sat)
(set-logic QF_UFLIA)
(declare-const v0 Int) ; "text@9[1]"
(assert (<= 0 v0 255))
(declare-const v1 Int) ; "text@9[0]"
(assert (<= 0 v1 255))
(declare-const v2 Int) ; "text@8"
(assert (<= 1 v2 2))
(declare-const v3 Bool) ; "flag@7"
(declare-const v4 Int) ; "pending@3"
(assert (<= 0 v4 8))
(declare-const v5 Int) ; "taken@5"
(assert (<= 0 v5 8))
(declare-const v6 Int) ; "sent@1"
(assert
 (let ((t1 (= v0 169))
       (t3 (= v1 195))
       (t6 (= v2 2))
       (t12 (+ v4 (* (- 1) v5)))
       (t20 (<= v6 (- 1))))
 (let ((t4 (and t1 t3))
       (t13 t12)
       (t17 (<= t12 (- 1)))
       (t21 (not t20)))
 (let ((t7 (and t4 t6))
       (t14 (<= t13 0))
       (t18 (not t17)))
 (let ((t9 (and t7 v3))
       (t15 (not t14))
       (t22 (and t18 t21)))
 (let ((t16 (and t9 t15)))
 (let ((t23 (and t16 t22)))
  t23)))))))
(check-sat)
